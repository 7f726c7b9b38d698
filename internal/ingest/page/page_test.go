package page

import (
	"slices"
	"strings"
	"testing"
)

func TestSource(t *testing.T) {
	for address, want := range map[string]string{
		"https://WWW.Example.com:8080/a": "example.com", "m.example.com/a": "example.com", "http://amp.news.example.co.uk": "example.co.uk",
		"https://ann.blogspot.com/p": "ann.blogspot.com", "https://www.bob.wordpress.com": "bob.wordpress.com", "https://www.gov.uk/x": "www.gov.uk",
		"https://web.archive.org/web/20200101id_/http://www.example.com/a?b=1":            "example.com",
		"https://web.archive.org/web/2020/https:/example.com/":                            "example.com",
		"https://web.archive.org/web/2020/https://archive.ph/2019/https://x.com/Ann/a":    "x.com/ann",
		"https://archive.ph/AbCdE":                                                        "archive.ph",
		"https://www-example-com.cdn.ampproject.org/c/s/www.example.com/a":                "example.com",
		"https://www.google.com/url?q=https%3A%2F%2Fexample.com%2Fa":                      "example.com",
		"https://example.com/?next=https://web.archive.org/web/2020/https://bank.example": "example.com",
		"https://mobile.twitter.com/Ann/status/1":                                         "x.com/ann",
		"https://twitter.com/search?q=a":                                                  "x.com",
		"https://www.facebook.com/permalink.php?story_fbid=1&id=42":                       "facebook.com/42",
		"https://www.youtube.com/watch?v=1":                                               "youtube.com", "https://www.tiktok.com/@ann/video/1": "tiktok.com/ann",
		"https://bsky.app/profile/ann.example/post/1": "bsky.app/ann.example", "https://bank.example@evil.example/": "evil.example",
		"https://bücher.example/100%": "xn--bcher-kva.example", "http://192.0.2.1/a": "192.0.2.1", "not a URL": "", "/path/only": "", "": "",
	} {
		if got := Source(address); got != want {
			t.Errorf("Source(%q) = %q, want %q", address, got, want)
		}
	}
}

func headings(p *Page) (texts []string) {
	for _, h := range p.Headings {
		texts = append(texts, p.Text[h.Start:h.End])
	}
	return texts
}

func TestHTML(t *testing.T) {
	paragraph := strings.Repeat("The caf\xe9 by the bridge, which opened in May, is shut again. ", 6)
	p, err := HTML([]byte(`<html><head><title>The caf&eacute; by the bridge is shut again | Herald</title><!--`+strings.Repeat(" ", 2000)+`-->
<meta charset="iso-8859-15"><link rel="canonical" href="/cafe"><script type="application/ld+json">{"datePublished": "2024-03-04"}</script></head>
<body><nav><a href="/">Home</a></nav><article><p>`+paragraph+`</p><h2>Why <b>now</b></h2><p>It costs 5 `+"\xa4"+`.<br>`+paragraph+`</p></article>
<div class="comments"><p>First!</p></div><footer>Cookies</footer></body></html>`), "", "https://www.herald.example/cafe?utm=1")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.TrimSpace(strings.ReplaceAll(paragraph, "\xe9", "é"))
	if want := text + "\n\nWhy now\n\nIt costs 5 €.\n" + text; p.Text != want || !slices.Equal(headings(p), []string{"Why now"}) {
		t.Errorf("got %q with headings %q", p.Text, headings(p))
	}
	if p.Title != "The café by the bridge is shut again" || p.URL != "https://www.herald.example/cafe" || p.Source != "herald.example" || p.Date.Day() != 4 {
		t.Errorf("got %q, %q, %q, %v", p.Title, p.URL, p.Source, p.Date)
	}
}

func TestPageCannotBorrowAName(t *testing.T) {
	p, err := HTML([]byte(`<!-- saved from url=(0022)https://fake.example/a --><link rel="canonical" href="https://herald.example/a"><p>Hi`), "", "")
	if err != nil || p.Source != "fake.example" {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestStruckTextIsNotSaid(t *testing.T) {
	const want = "The dam held. About ~5 homes, or ~~ so."
	p, err := HTML([]byte(`<p>The dam <del>burst</del> <s>leaked</s> <ins>held</ins>. About ~5 homes, or ~~ so.`), "", "")
	if err != nil || p.Text != want {
		t.Errorf("HTML gave %+v, %v", p, err)
	}
	p, err = Markdown([]byte("The dam ~~burst wide open~~ held. About ~5 homes, or ~~ so.\n\n~~~\ncode\n~~~\n"))
	if err != nil || p.Text != want {
		t.Errorf("Markdown gave %+v, %v", p, err)
	}
}

const markdown = "---\r\ntitle: \"Bridge\"\r\nurl: https://herald.example/a\r\n---\r\nNews\r\n====\r\n\r\nIt is [**shut**](http://x.example),\r\nsadly.\r\n\r\n" +
	"```\ncode\n```\n\n- One\n- Two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"

func TestMarkdown(t *testing.T) {
	p, err := Markdown([]byte(markdown))
	if err != nil {
		t.Fatal(err)
	}
	if p.Text != "News\n\nIt is shut, sadly.\n\nOne\n\nTwo\n\na b\n\n1 2" || p.Title != "Bridge" || p.Source != "herald.example" ||
		!slices.Equal(headings(p), []string{"News"}) {
		t.Errorf("got %+v", p)
	}
}

func FuzzText(f *testing.F) {
	f.Add(markdown)
	f.Add("https://web.archive.org/web/2020/https://x.com/#!/ann\nHello")
	f.Fuzz(func(_ *testing.T, s string) {
		Source(s)
		for _, read := range []func([]byte) (*Page, error){Text, Markdown} {
			if p, err := read([]byte(s)); err == nil {
				headings(p) // all lie within the text
			}
		}
	})
}
