package main

import (
	"github.com/spf13/cobra"

	"github.com/whosays-dev/whosays"
	"github.com/whosays-dev/whosays/internal/neural"
)

// modelFlags are the flags of every command that reads text with a model.
type modelFlags struct{ whosays.ModelOptions }

func (f *modelFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Model, "model", "", "stance `model`: a Hugging Face name, a folder, or lite (default "+neural.DefaultEntailer+")")
	flags.StringVar(&f.Embedder, "embedder", "", "embedding `model`: a Hugging Face name or a folder (default "+neural.DefaultEmbedder+")")
	optionalChoiceFlag(cmd, &f.Precision, "precision", "the models' arithmetic (default: the fastest here that keeps fp32's stances)", "fp32", "bf16", "int8")
}

// open returns the models, which the caller closes.
func (f *modelFlags) open() *whosays.Models { return whosays.NewModels(f.ModelOptions) }
