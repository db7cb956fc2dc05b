package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/trialtape/trialtape/internal/testenv"
)

// Test files add to these from init: programs that scripts can exec, such as
// a harness, and script commands, such as one that starts a stand-in.
var (
	scriptPrograms = map[string]func(){"trialtape": main}
	scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus}
)

func TestMain(m *testing.M) { testscript.Main(m, scriptPrograms) }

// TestScripts runs testdata/script. $DATA is the public test data, and a
// script that needs it starts with "[!data] skip".
func TestScripts(t *testing.T) {
	data, present := testenv.Folder(t)
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script"),
		Cmds: scriptCommands,
		Condition: func(name string) (bool, error) {
			switch name {
			case "data":
				return present, nil
			case "race":
				return testenv.Race, nil
			}
			return false, errors.New("unknown condition " + name)
		},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("DATA", data)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.Mkdir(home, 0o700)
		},
	})
}

// expectStatus is "status N PROGRAM ARGS…": exec, wanting that exit status.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			ts.Check(err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}
