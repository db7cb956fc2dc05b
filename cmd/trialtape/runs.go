package main

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/internal/terminal"
)

// runFlags are the flags of every command that reads a run.
type runFlags struct {
	results string
}

func (f *runFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.results, "results", "", "use the harness's results `FILE` in place of the attached one")
}

// open reads every trial of a run from its traffic. The caller closes it.
func (f *runFlags) open(c *console, paths []string) (*trials.Run, error) {
	return openRun(c, paths, trials.Options{Results: f.results})
}

func openRun(c *console, paths []string, opts trials.Options) (*trials.Run, error) {
	progress := c.log.Progress("Reading")
	opts.Progress = progress.Update
	run, err := trials.Open(paths, opts)
	progress.Done()
	if errors.Is(err, cassettes.ErrDamaged) {
		return nil, &exitError{exitNo, err}
	} else if err != nil {
		return nil, err
	}
	for _, warning := range run.Warnings {
		c.warn(warning)
	}
	if len(run.Clashes) > 0 {
		c.warn(fmt.Sprintf("more than one file has a trial named %s; the later files' trials took the next free numbers", terminal.List(run.Clashes, 3)))
	}
	if run.Cassette != nil && !run.Cassette.Sealed() {
		c.warn(run.Name + " is not sealed: its recorder was killed or is still running, so trials may be unfinished")
	}
	return run, nil
}

func closeRun(run *trials.Run) { _ = run.Close() } // nothing was written, so nothing can be lost

// sealCassette stores the list of trials, which lets show and replay start at once, and closes.
func sealCassette(c *console, writer *cassettes.Writer) error {
	defer debug.SetGCPercent(debug.SetGCPercent(30)) // the harness may need the memory more than this needs the speed
	progress := c.log.Progress("Sealing")
	defer progress.Done()
	// The list is only a cache: a cassette without one is whole.
	if written, err := writer.Snapshot(); err == nil {
		if cache, err := trials.Cache(written, progress.Update); err == nil {
			writer.SetCache(cache)
		}
		_ = written.Close()
	}
	return writer.Close()
}
