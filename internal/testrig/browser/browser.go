// Package browser drives `dsh web` in the system's Chromium, through Playwright.
package browser

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/mxschmitt/playwright-go"

	"dsh-safe-workbench/internal/testrig/checkout"
)

// A Browser is one headless Chromium.
type Browser struct {
	driver   *playwright.Playwright
	chromium playwright.Browser
}

// Launch starts Chromium from PATH, with the driver that scripts/setup.sh installs.
func Launch() (*Browser, error) {
	node, noNode := checkout.Program("node")
	executable, noChromium := checkout.Program("chromium")
	err := errors.Join(noNode, noChromium, os.Setenv("PLAYWRIGHT_NODEJS_PATH", node),
		os.Setenv("PLAYWRIGHT_CLI_PATH", checkout.Path(".dev", "js", "node_modules", "playwright-core", "cli.js")))
	if err != nil {
		return nil, err
	}
	driver, err := playwright.Run(&playwright.RunOptions{SkipInstallBrowsers: true, DriverDirectory: checkout.Path(".dev", "js")})
	if err != nil {
		return nil, err
	}
	chromium, err := driver.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &executable})
	if err != nil {
		return nil, errors.Join(err, driver.Stop())
	}
	return &Browser{driver, chromium}, nil
}

// Close ends the browser and its driver.
func (b *Browser) Close() error { return errors.Join(b.chromium.Close(), b.driver.Stop()) }

// Options say what a window shows. The zero value is English, light and 1280 by 800.
type Options struct {
	Session       string // opened at the first load
	Chinese, Dark bool
	Width, Height int
}

// Window opens url in a profile of its own. Closing the page's Context closes it.
func (b *Browser) Window(url string, options Options) (playwright.Page, error) {
	settings := playwright.BrowserNewContextOptions{
		Locale: new("en-US"), ColorScheme: playwright.ColorSchemeLight,
		Viewport: &playwright.Size{Width: cmp.Or(options.Width, 1280), Height: cmp.Or(options.Height, 800)},
	}
	if options.Chinese {
		settings.Locale = new("zh-CN")
	}
	if options.Dark {
		settings.ColorScheme = playwright.ColorSchemeDark
	}
	if options.Session != "" {
		current := playwright.NameValue{Name: "dsh.sessions.current", Value: fmt.Sprintf(`{"sessionId":%q}`, options.Session)}
		settings.StorageState = &playwright.OptionalStorageState{
			Origins: []playwright.Origin{{Origin: url, LocalStorage: []playwright.NameValue{current}}},
		}
	}
	profile, err := b.chromium.NewContext(settings)
	if err != nil {
		return nil, err
	}
	page, err := profile.NewPage()
	if err == nil {
		_, err = page.Goto(url)
	}
	return page, err
}
