package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/grader"
	"github.com/trialtape/trialtape/grader/stats"
	"github.com/trialtape/trialtape/internal/scorecard"
)

func init() { register(gradeCommand) }

// A grading is one use of the command.
type grading struct {
	*console
	paths []string
	run   runFlags
	bench benchFlags
	shard shard
	csv   outputFlags

	compareTasks, labels, judge string
	fixes                       []string
	recorded, json, all, review bool
	volume                      int
}

func gradeCommand(c *console) *cobra.Command {
	g := &grading{console: c}
	command := &cobra.Command{
		Use:     "grade RUN... --bench DIR",
		GroupID: groupRead,
		Short:   "Regrade a run, and show what changed",
		Long: `Regrade a cassette or a results file by the bench's current tasks, with no model call.

It first checks that the run's own tasks give the recorded rewards, then lists each trial
whose outcome flipped, with the cause, and gives pass^k before and after.

Fixes, each of which departs from the reference grader:
  whole-tokens      a required "10" is not met by "100"
  numbers-by-value  25 in the database equals 25.0
  unordered-lists   lists are equal in any order`,
		Example: `  trialtape grade run.cassette --bench ../tau-bench
  trialtape grade results.json --bench ../tau2-bench --tasks fixed-tasks.json
  trialtape grade scores.csv --recorded`,
		Args: needs("a run", 1, 0),
		RunE: func(command *cobra.Command, args []string) error {
			g.paths = args
			return damageIsNo(g.do(command.Context(), command.OutOrStdout()))
		},
	}
	g.bench.add(command)
	g.bench.addVerdicts(command)
	g.run.add(command)
	g.shard.add(command)
	flags := command.Flags()
	flags.StringVar(&g.compareTasks, "compare-tasks", "", "count flips from the tasks in `OLD`, not from recorded rewards")
	flags.StringSliceVar(&g.fixes, "fix", nil, "turn on the grader fixes `NAMES`, or all")
	flags.StringVar(&g.judge, "judge", "", "ask `MODEL` for the verdicts that are missing, and keep them")
	flags.BoolVar(&g.review, "review", false, "with --judge, have it review the simulator's turns too")
	flags.BoolVar(&g.recorded, "recorded", false, "take rewards as they are, from results or from CSV or JSONL of task, trial and reward")
	flags.StringVar(&g.labels, "labels", "", "count the grader's mistakes against the labels in `FILE`")
	flags.IntVar(&g.volume, "volume", 1000, "say how many of `N` conversations a day would fail")
	flags.StringVar(&g.csv.path, "csv", "", "also write a row for each trial to `FILE`; - prints only that")
	flags.BoolVar(&g.csv.overwrite, "overwrite", false, "replace the CSV file if it exists")
	flags.BoolVar(&g.all, "all", false, "list every failed trial with its reason, and cut no list short")
	flags.BoolVar(&g.json, "json", false, "print JSON")
	for _, regrading := range []string{"compare-tasks", "fix", "judge"} {
		command.MarkFlagsMutuallyExclusive("recorded", regrading)
	}
	return command
}

func (g *grading) do(ctx context.Context, stdout io.Writer) (err error) {
	if err := g.checkFlags(); err != nil {
		return err
	}
	var labels []stats.Row
	if g.labels != "" {
		if labels, err = stats.ReadLabels(g.labels); err != nil {
			return err
		}
	}
	var card *scorecard.Card
	if g.recorded {
		card, err = g.takeRecorded()
	} else {
		card, err = g.regrade(ctx)
	}
	if err != nil {
		return err
	}
	card.Daily = card.AtVolume(g.volume)
	if labels = g.ofShard(labels); len(labels) > 0 {
		if card.Labels, err = stats.Agree(card.Rows(), labels); err != nil {
			return fmt.Errorf("%s: %w", g.labels, err)
		}
	}
	if g.csv.path != "" {
		if err := g.csv.writeFile(stdout, card.WriteCSV); err != nil || g.csv.path == "-" {
			return err
		}
	}
	if g.json {
		return g.out.JSON(card)
	}
	cardPrinter{g.out, card, g.all}.print()
	return nil
}

func (g *grading) checkFlags() error {
	if g.review && g.judge == "" {
		return usageError("--review needs --judge MODEL")
	}
	if g.volume < 1 {
		return usageError("--volume must be 1 or more")
	}
	if g.csv.path == "-" && g.json {
		return usageError("--json and --csv - both print to standard output; give --csv a file")
	}
	if g.csv.path == "" {
		return nil
	}
	inputs, _ := cassettes.Find(g.paths...) // a folder's files; opening reports what is wrong
	return g.csv.check(slices.Concat(g.paths, inputs, []string{g.run.results, g.labels, g.bench.tasks, g.compareTasks})...)
}

func (g *grading) ofShard(rows []stats.Row) []stats.Row {
	return slices.DeleteFunc(rows, func(row stats.Row) bool { return !g.shard.has(row.Task) })
}

func (g *grading) regrade(ctx context.Context) (*scorecard.Card, error) {
	fixes, err := grader.ParseFixes(g.fixes)
	if err != nil {
		return nil, usageError("--fix: %w", err)
	}
	if g.bench.dir == "" {
		return nil, usageError("grade needs --bench DIR, a τ-bench or τ²-bench checkout or your own; or --recorded, to take the rewards as they are")
	}
	if err := g.bench.require("grade"); err != nil {
		return nil, err
	}
	run, err := g.run.open(g.console, g.paths)
	if errors.Is(err, trials.ErrNotResults) {
		if _, notRows := stats.ReadRows(g.paths[0]); notRows == nil {
			err = fmt.Errorf("%s holds rewards and no conversations, so it cannot be regraded; add --recorded", g.paths[0])
		}
	}
	if err != nil {
		return nil, err
	}
	defer closeRun(run)
	if len(run.Trials)+len(run.Unmatched) == 0 {
		return nil, fmt.Errorf("%s holds no trial; trialtape show lists what it does hold", run.Name)
	}
	b, err := g.bench.openSince(g.console, run, g.compareTasks)
	if err != nil {
		return nil, err
	}
	marker, err := b.newGrader(grader.Options{Fixes: fixes})
	if err != nil {
		return nil, err
	}
	basis, err := b.basis()
	if err != nil {
		return nil, err
	}
	basis.Fixes, basis.Shard = fixes, g.shard.String()
	run.Trials, run.Unmatched = g.shard.keep(run.Trials), g.shard.keep(run.Unmatched)
	graded, calls := b.regrade(marker), 0
	if g.judge != "" {
		if calls, err = b.askJudge(ctx, marker, g.judge, graded); err != nil {
			return nil, err
		} else if calls > 0 {
			graded = b.regrade(marker)
		}
	}
	reviewer := ""
	if g.review {
		reviewer = g.judge
	}
	card, err := b.scorecard(ctx, graded, basis, reviewer)
	if err == nil {
		card.JudgeCalls = calls
	}
	return card, err
}

func (g *grading) takeRecorded() (*scorecard.Card, error) {
	basis := scorecard.Basis{Shard: g.shard.String()}
	run, err := g.run.open(g.console, g.paths)
	if err != nil {
		rows, err := g.readRows(err)
		return scorecard.OfRows(strings.Join(g.paths, ", "), g.ofShard(rows), basis), err
	}
	defer closeRun(run)
	if run.Results == nil {
		return nil, fmt.Errorf("%s holds no recorded rewards; name the harness's results file with --results, or regrade with --bench", run.Name)
	}
	basis.Domain = run.Results.Domain
	tags := map[string][]string{}
	if own, err := grader.EmbeddedTasks(run); err == nil { // they only add to the basis
		basis.Tasks = scorecard.TasksOf(own)
		for _, task := range own.Tasks {
			tags[task.ID] = task.Tags
		}
	}
	var rows []stats.Row
	for _, t := range slices.Concat(run.Trials, run.Unmatched) {
		row := grader.RecordedRow(t)
		row.Tags = tags[t.Task]
		rows = append(rows, row)
	}
	card := scorecard.OfRows(run.Name, g.ofShard(rows), basis)
	card.WithholdIfSelected(run)
	return card, nil
}

// readRows reads the paths as tables, once they have failed to open as a run.
func (g *grading) readRows(notRun error) (rows []stats.Row, err error) {
	fileOf := map[string]string{}
	for _, path := range g.paths {
		if info, err := os.Stat(path); err != nil || info.IsDir() || !errors.Is(notRun, trials.ErrNotResults) {
			return nil, notRun
		}
		more, err := stats.ReadRows(path)
		if err != nil {
			return nil, err
		}
		for _, row := range more {
			if other, taken := fileOf[row.Name()]; taken {
				return nil, fmt.Errorf("trial %s is in both %s and %s; number the trials apart, or read one file at a time", row.Name(), other, path)
			}
			fileOf[row.Name()] = path
		}
		rows = append(rows, more...)
	}
	return rows, nil
}
