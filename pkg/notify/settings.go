package notify

import (
	"crypto/sha256"
	"fmt"
)

// Settings are the user's choices.
type Settings struct {
	Enabled          bool   `json:"enabled" default:"true" help:"The master switch of all notifications"`
	ThresholdSeconds int    `json:"thresholdSeconds" default:"60" min:"0" max:"604800" help:"A task that ends sooner than this stays quiet"`
	Language         string `json:"language" default:"auto" enum:"auto,en,zh" help:"The language of the messages; auto follows dsh, then the system"`

	Desktop          bool `json:"desktop" default:"true" help:"Show desktop notifications"`
	OnlyInBackground bool `json:"onlyInBackground" default:"true" help:"Show none while a dsh page is visible and focused"`

	Sound         bool `json:"sound" default:"true" help:"Play sounds"`
	SoundDone     bool `json:"soundDone" default:"true" help:"Play one when a task is done"`
	SoundFailed   bool `json:"soundFailed" default:"true" help:"Play one when a task fails"`
	SoundApproval bool `json:"soundApproval" default:"true" help:"Play one when an approval is needed"`
	SoundQuestion bool `json:"soundQuestion" default:"true" help:"Play one when the agent asks a question"`

	Webhook       bool   `json:"webhook" default:"true" help:"Post ended tasks to notify.webhookUrl"`
	WebhookURL    string `json:"webhookUrl" secret:"true" help:"Your own endpoint, or a WeCom, Feishu, DingTalk, Slack, Telegram or ntfy address"`
	WebhookFormat string `json:"webhookFormat" default:"auto" enum:"auto,json,wecom,feishu,dingtalk,slack,telegram,ntfy" help:"The body to send; auto tells by the address"`
	WebhookSecret string `json:"webhookSecret" secret:"true" help:"The signing secret of a Feishu or DingTalk bot that requires one"`
}

// Validate refuses an address that could never be delivered to.
func (s Settings) Validate() error {
	if s.WebhookURL == "" {
		return nil
	}
	if _, err := s.endpoint(); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	return nil
}

func (s Settings) posts() bool { return s.Enabled && s.Webhook && s.WebhookURL != "" }

// receiver tells addresses apart without holding their secrets.
func (s Settings) receiver() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.WebhookURL))) }

func (s Settings) plays(sound Kind) bool {
	return s.Sound && map[Kind]bool{Done: s.SoundDone, Failed: s.SoundFailed, Approval: s.SoundApproval, Question: s.SoundQuestion}[sound]
}
