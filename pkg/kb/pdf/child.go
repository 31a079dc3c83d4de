package pdf

import (
	"context"
	"encoding/gob"
	"io"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// memoryPages limits each instance of PDFium to 1 GB, in WebAssembly's pages of 64 KB.
const memoryPages = 1 << 14

// Serve is the child process: it answers a Reader until in ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var pool pdfium.Pool
	encoder := gob.NewEncoder(out)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for request := range readRequests(in, stop) {
		answered := make(chan error, 1)
		go func() {
			var err error
			if pool == nil {
				pool, err = startPDFium(ctx, request.CacheDir)
			}
			if err == nil {
				err = encoder.Encode(answer(ctx, pool, request))
			}
			answered <- err
		}()
		select {
		case err := <-answered:
			if err != nil {
				return err
			}
		case <-ctx.Done(): // the parent is gone, and PDFium may never return
			return nil
		}
	}
	return nil
}

func readRequests(in io.Reader, atEnd func()) <-chan request {
	queue := make(chan request)
	go func() {
		defer close(queue)
		defer atEnd()
		for decoder := gob.NewDecoder(in); ; {
			var next request
			if decoder.Decode(&next) != nil {
				return
			}
			queue <- next
		}
	}()
	return queue
}

// startPDFium gives PDFium no access to files. Compiling it takes seconds, so the result is cached.
func startPDFium(ctx context.Context, cacheDir string) (pdfium.Pool, error) {
	cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
	if err != nil {
		return nil, err
	}
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)),
		MaxTotal: -1, // no limit
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(memoryPages).
			WithCompilationCache(cache),
	})
}
