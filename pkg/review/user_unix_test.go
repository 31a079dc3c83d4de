//go:build unix

package review

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const nobody = 65534

// ranAsNormalUser runs the test again without root's rights, if it has them. The caller then returns.
func ranAsNormalUser(t *testing.T) bool {
	if os.Geteuid() != 0 {
		return false
	}
	t.Parallel()
	r := &rig{t: t}
	dir, err := os.MkdirTemp("", "review-user-") // the test's own folders are closed to others
	r.check(err)
	defer os.RemoveAll(dir)
	self, err := os.Executable()
	r.check(err)
	program := filepath.Join(dir, "test")
	r.check(exec.Command("cp", self, program).Run())
	r.check(os.Chown(dir, nobody, nobody))
	cmd := exec.Command(program, "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-upheavals=", *upheavalSeeds))
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "TMPDIR="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Errorf("%v\n%s", err, output)
	}
	return true
}
