package main

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trialtape/trialtape/cassettes/trials"
)

// A shard is one of N parts of the tasks. The zero value holds them all.
type shard struct{ index, count int }

func (s *shard) add(command *cobra.Command) {
	command.Flags().Var(s, "shard", "take only part `I/N` of the tasks; count I from 0 or from 1")
}

func (s *shard) Type() string { return "shard" }

func (s *shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shard) Set(text string) error {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(first))
	count, countErr := strconv.Atoi(strings.TrimSpace(second))
	if indexErr != nil || countErr != nil || count < 1 || index < 0 || index > count {
		return errors.New("write I/N with I from 0 or 1 up to N, such as 2/8")
	}
	*s = shard{index, count}
	return nil
}

// has goes by the task's name alone, so that workers need not see the same
// files. Part N is part 0, because schedulers differ in where they start.
func (s *shard) has(task string) bool {
	if s.count == 0 {
		return true
	}
	sum := sha256.Sum256([]byte(task))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.count) == uint64(s.index%s.count)
}

// keep returns the shard's trials.
func (s *shard) keep(all []*trials.Trial) []*trials.Trial {
	return slices.DeleteFunc(slices.Clone(all), func(t *trials.Trial) bool { return !s.has(t.Task) })
}
