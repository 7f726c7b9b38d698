package text

import "testing"

func TestMend(t *testing.T) {
	for _, s := range []string{"don't", "don&#39;t", "don&amp;#39;t", "don&#x27;t", "donâ€™t", "do n't", "do n’t", "don´t", "don`t", `don\'t`} {
		if got := Mend("Eggs " + s + " cure flu."); got != "Eggs don't cure flu." {
			t.Errorf("%s became %q", s, got)
		}
	}
	for s, want := range map[string]string{
		"It is _not_ so, __never__.": "It is not so, never.", "AT&amp;T said &quot;no&quot;": `AT&T said "no"`,
		"R&D; a_b_c, x?a=1&copy=2, château": "R&D; a_b_c, x?a=1&copy=2, château",
	} {
		if got := Mend(s); got != want {
			t.Errorf("%q became %q", s, got)
		}
	}
}
