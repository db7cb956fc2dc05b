package trials

import (
	"cmp"
	"slices"
)

// mostAttempts is how often τ² starts a trial before it gives up.
const mostAttempts = 4

// nameAttempts decides which attempts are trials, and names those: by the tag,
// else by the results row that each has been joined to, else by a placeholder.
func nameAttempts(attempts []*attempt) []*attempt {
	byTag := map[tagInPart][]*attempt{}
	byOpening := map[hash][]*attempt{}
	for _, a := range attempts {
		if tag := a.opening.tag; tag != "" {
			byTag[tagInPart{tag, a.part}] = append(byTag[tagInPart{tag, a.part}], a)
		} else {
			key := mix(a.opening.request, hash(a.part), 0)
			byOpening[key] = append(byOpening[key], a)
		}
	}
	for key, same := range byTag {
		nameByTag(key.tag, same)
	}
	for _, same := range byOpening {
		markRestarts(same)
	}
	kept := slices.DeleteFunc(attempts, func(a *attempt) bool { return a.discarded })
	next := map[string]int{}
	for _, a := range kept {
		switch {
		case a.NamedBy != "":
		case a.Recorded != nil:
			a.Task, a.Number, a.NamedBy = a.Recorded.Task, a.Recorded.Number, ByResults
		default:
			a.Task, a.Number, a.NamedBy = a.placeholder, next[a.placeholder], Unnamed
			next[a.placeholder]++
		}
	}
	return kept
}

// nameByTag keeps the attempts that the results file reports, or else the last.
func nameByTag(tag string, same []*attempt) {
	task, number, err := ParseName(tag)
	if err != nil {
		task = tag
	}
	reported := same[len(same)-1]
	for _, a := range same {
		if a.Task, a.Number, a.NamedBy = task, number, ByTag; a.Recorded != nil {
			reported = a
		}
	}
	for _, a := range same {
		if a != reported && a.Recorded == nil {
			reported.discard(a)
		}
	}
}

// markRestarts looks at conversations that open with the same request.
func markRestarts(same []*attempt) {
	reported := slices.DeleteFunc(slices.Clone(same), func(a *attempt) bool { return a.Recorded == nil })
	for i, a := range same {
		if a.Recorded != nil {
			continue
		}
		if a.opening.is(restartsOnError) && a.closing.is(unanswered) && len(a.Discarded) < mostAttempts-1 {
			later := same[i+1:]
			if at := slices.IndexFunc(later, func(l *attempt) bool { return l.Discarded == nil && endedBy(a.closing, l.opening) }); at >= 0 {
				later[at].discard(a)
				continue
			}
		}
		if len(reported) > 0 {
			slices.MinFunc(reported, func(x, y *attempt) int {
				return cmp.Compare(gap(a.closing, x.opening), gap(a.closing, y.opening))
			}).discard(a)
		}
	}
}

func (a *attempt) discard(other *attempt) {
	a.Discarded = append(append(a.Discarded, other.Discarded...), other.Trial)
	other.Discarded, other.discarded = nil, true
}

// settleClashes renumbers the trials whose names an earlier file has taken.
func (r *Run) settleClashes(partOf func(i int) int) {
	next := map[string]int{}
	for _, t := range r.Trials {
		next[t.Task] = max(next[t.Task], t.Number+1)
	}
	order := make([]int, len(r.Trials))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(partOf(a), partOf(b)) })
	owners := map[string]int{}
	for _, i := range order {
		t := r.Trials[i]
		if owner, taken := owners[t.Name()]; taken && owner != partOf(i) {
			r.Clashes = append(r.Clashes, t.Name())
			t.Number = next[t.Task]
			next[t.Task]++
		} else {
			owners[t.Name()] = partOf(i)
		}
		for _, discarded := range t.Discarded {
			discarded.Task, discarded.Number, discarded.NamedBy = t.Task, t.Number, t.NamedBy
		}
	}
}
