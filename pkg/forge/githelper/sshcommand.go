package githelper

import (
	"context"
	"path/filepath"
	"strings"

	"dsh-safe-workbench/pkg/policy/argv"
	"dsh-safe-workbench/pkg/policy/shell"
)

// wrapSSH puts us before an ssh command of the user's that git would not find
// in our folder: one with a path, or with a name of its own.
func wrapSSH(ctx context.Context, env []string, dir string, ours map[string]string) {
	wrapper := func(program string) string { return programFile(dir, sshNameFor(program)) }
	quotedWrapper := func(command string) string { return shell.Quote(filepath.ToSlash(wrapper(firstWord(command)))) }
	if program := lookup(env, envSSH); bypassesUs(program) {
		ours[envSSH] = wrapper(program)
	}
	if command := lookup(env, envSSHCommand); bypassesUs(firstWord(command)) {
		ours[envSSHCommand] = quotedWrapper(command) + " " + flagCommand + " " + shell.Quote(command)
	}
	if command := wrappableSSHSetting(ctx, env); command != "" {
		ours[envParameters] += " " + shell.Quote("core.sshCommand="+quotedWrapper(command)+" "+flagConfigured)
	}
}

// wrappableSSHSetting returns the global core.sshCommand if it needs wrapping.
// Where an include varies it by folder it is left alone, as the wrapper could
// not find the right one for a clone.
func wrappableSSHSetting(ctx context.Context, env []string) string {
	command, _ := askGit(ctx, env, "config", "--get", "core.sshCommand")
	if !bypassesUs(firstWord(command)) {
		return ""
	}
	// Each record is an origin, then a key and a value.
	includes, _ := askGit(ctx, env, "config", "--null", "--show-origin", "--type=path", "--get-regexp", `^includeif\..*\.path$`)
	for fields := strings.Split(includes, "\x00"); len(fields) > 1; fields = fields[2:] {
		_, file, _ := strings.Cut(fields[1], "\n")
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(strings.TrimPrefix(fields[0], "file:")), file)
		}
		if varies, _ := askGit(ctx, env, "config", "--file", file, "--includes", "--get-regexp", `^(core\.sshcommand|includeif\..*)$`); varies != "" {
			return ""
		}
	}
	return command
}

func firstWord(command string) string {
	command = strings.TrimSpace(command)
	end := " "
	if strings.HasPrefix(command, `"`) || strings.HasPrefix(command, "'") {
		end, command = command[:1], command[1:]
	}
	word, _, _ := strings.Cut(command, end)
	return word
}

func bypassesUs(program string) bool {
	return program != "" && !argv.Among(strings.TrimSuffix(program, ".exe"), namesSSH)
}

// UnguardedSSH returns the core.sshCommand of the current folder if the helpers
// cannot stand before it, so that scripts could push through it unchecked.
func UnguardedSSH(ctx context.Context) string {
	env, command := UserEnvironment(), configValue(ctx, "core.sshCommand")
	if !bypassesUs(firstWord(command)) || lookup(env, envSSHCommand) != "" || wrappableSSHSetting(ctx, env) != "" {
		return ""
	}
	return command
}
