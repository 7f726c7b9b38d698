package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/whosays-dev/whosays"
)

const fetchTimeout = 30 * time.Second

// openPage reads a page from a file, standard input or a URL.
func openPage(ctx context.Context, name string, opt whosays.LoadOptions) (*whosays.Page, error) {
	if scheme, _, ok := strings.Cut(strings.ToLower(name), "://"); ok && (scheme == "http" || scheme == "https") {
		return fetchPage(ctx, name, opt, fetchTimeout)
	}
	return whosays.LoadPage(ctx, whosays.File{Path: name}, opt)
}

// fetchPage gets one page, and nothing that it links to. The page reader limits
// its size, after decompression.
func fetchPage(ctx context.Context, address string, opt whosays.LoadOptions, limit time.Duration) (page *whosays.Page, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fmt.Errorf("the address is not a URL: %w", errors.Unwrap(err))
	}
	const remedy = "save the page from a browser and give the file"
	defer func() {
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("%s took more than %s: %s", withoutPassword(request.URL), limit, remedy)
		}
	}()
	request.Header.Set("User-Agent", "whosays/"+whosays.Version)
	request.Header.Set("Accept", "text/html, application/xhtml+xml, text/markdown, text/plain")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %w", withoutPassword(request.URL), errors.Unwrap(err))
	}
	defer response.Body.Close()
	final := withoutPassword(response.Request.URL)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s: check the address, or %s", final, response.Status, remedy)
	}
	// The client has undone gzip, the one packing that it asks for.
	if packing := response.Header.Get("Content-Encoding"); slices.Contains([]string{"br", "deflate", "zstd"}, packing) {
		return nil, fmt.Errorf("%s came compressed with %s, which is not read: %s", final, packing, remedy)
	}
	contentType := response.Header.Get("Content-Type")
	if kind, _, _ := strings.Cut(contentType, "/"); slices.Contains([]string{"image", "audio", "video"}, kind) {
		return nil, fmt.Errorf("%s is %s data, not a page: give the address of HTML, Markdown or plain text", final, kind)
	}
	page, err = whosays.LoadPage(ctx, whosays.File{Path: final, Reader: response.Body, ContentType: contentType}, opt)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%s broke off before its end: try again, or %s", final, remedy)
	}
	return page, err
}

// withoutPassword keeps a login out of messages and of the pages that people share.
func withoutPassword(u *url.URL) string {
	bare := *u
	bare.User = nil
	return bare.String()
}
