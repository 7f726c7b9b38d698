package main

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/report"
	"github.com/whosays-dev/whosays/study"
)

// A linkBase is the flag that says where raters reach the server.
type linkBase string

func (b *linkBase) register(cmd *cobra.Command) {
	*b = "http://" + defaultAddr
	cmd.Flags().Var(b, "url", "the address at which raters reach whosays serve")
}

func (b *linkBase) String() string { return string(*b) }
func (b *linkBase) Type() string   { return "URL" }

func (b *linkBase) Set(s string) error {
	s = strings.TrimRight(s, "/")
	if u, err := url.Parse(s); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RequestURI() != "/" {
		return errors.New("give a scheme and a host, as in https://study.example.org")
	}
	*b = linkBase(s)
	return nil
}

func (b *linkBase) print(cmd *cobra.Command, raters ...study.Rater) error {
	return report.RaterLinks(cmd.OutOrStdout(), b.String(), raters)
}

func studyInviteCommand() *cobra.Command {
	var (
		base  linkBase
		count int
	)
	cmd := &cobra.Command{
		Use:   "invite [NAME...]",
		Short: "Add raters, and print their private links as CSV",
		Example: `  whosays study invite --count 20 --url https://study.example.org --db study.db
  whosays study invite p01 p02 --db study.db`,
	}
	cmd.Flags().IntVar(&count, "count", 0, "how many raters to add who have a number for a name")
	base.register(cmd)
	return onStudy(cmd, true, func(s whosays.Study, names []string) error {
		raters, err := s.AddRaters(cmd.Context(), names, count)
		if err != nil {
			return err
		}
		return base.print(cmd, raters...)
	})
}

func studyLinksCommand() *cobra.Command {
	var base linkBase
	cmd := &cobra.Command{
		Use:     "links",
		Short:   "Print every rater's private link as CSV",
		Example: `  whosays study links --url https://study.example.org --db study.db`,
		Args:    cobra.NoArgs,
	}
	base.register(cmd)
	return onStudy(cmd, false, func(s whosays.Study, _ []string) error {
		status, err := s.Status(cmd.Context())
		if err != nil {
			return err
		}
		return base.print(cmd, status.Raters...)
	})
}

func studyRevokeCommand() *cobra.Command {
	var (
		base  linkBase
		renew bool
	)
	cmd := &cobra.Command{
		Use:     "revoke RATER",
		Short:   "Stop a rater's link from working, and keep their answers",
		Example: `  whosays study revoke p01 --renew --db study.db`,
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().BoolVar(&renew, "renew", false, "print a new link, which takes up where they left off")
	base.register(cmd)
	return onStudy(cmd, false, func(s whosays.Study, args []string) error {
		r, err := findRater(cmd, s, args[0])
		if err != nil {
			return err
		}
		if r, err = s.RevokeLink(cmd.Context(), r.ID, renew); err != nil || !renew {
			return err
		}
		return base.print(cmd, r)
	})
}

func findRater(cmd *cobra.Command, s whosays.Study, name string) (study.Rater, error) {
	status, err := s.Status(cmd.Context())
	if err != nil {
		return study.Rater{}, err
	}
	i := slices.IndexFunc(status.Raters, func(r study.Rater) bool { return r.Name == name })
	if i < 0 {
		return study.Rater{}, fmt.Errorf(`the study has no rater named %q: "whosays study status" lists them`, name)
	}
	return status.Raters[i], nil
}
