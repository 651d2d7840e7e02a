package digest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/text/phrase"
)

// A Task is something to be done: an item of the agent's task list.
type Task struct {
	Subject    string
	At         int64 // when this session first raised or took it up
	Until      int64 // when it was finished or dropped; 0 while it is open
	Finished   bool
	InProgress bool
	Turn       *Turn

	edited bool // a file was changed while it was in progress
}

// OpenTasks returns what is still to be done, in the order in which it came up.
func (d *Digest) OpenTasks() []*Task {
	return slices.DeleteFunc(slices.Clone(d.Tasks), func(t *Task) bool { return t.Until != 0 })
}

// findTasks replays the task list. A task of copied history counts once this session touches it.
func (d *Digest) findTasks(steps []*Step) {
	list := map[string]*Task{}
	var created int
	var lastEdit, lastUpdate int64
	for _, step := range steps {
		if step.Failed || step.Sidechain && step.Kind == event.SetTasks || step.Turn != nil && step.Turn.Rewound {
			continue
		}
		if step.changedFile() {
			lastEdit = step.At
		}
		if step.Kind == event.SetTasks {
			dropUnlisted(list, step)
		}
		for _, update := range step.tasks {
			if step.Kind == event.AddTask {
				created++
				update.ID = cmp.Or(step.reference, strconv.Itoa(created))
			}
			if task := d.updateTask(list, update, step); task != nil {
				task.edited = lastEdit > lastUpdate
			}
		}
		if len(step.tasks) > 0 {
			lastUpdate = step.At
		}
	}
}

func dropUnlisted(list map[string]*Task, step *Step) {
	for key, task := range list {
		listed := func(t event.Task) bool { return t.Subject == task.Subject }
		if key == task.Subject && !slices.ContainsFunc(step.tasks, listed) {
			task.Until = cmp.Or(task.Until, step.At)
			delete(list, key)
		}
	}
}

// updateTask returns the task if this session changed it.
func (d *Digest) updateTask(list map[string]*Task, update event.Task, step *Step) *Task {
	key := cmp.Or(update.ID, update.Subject)
	task := list[key]
	if task == nil || step.Kind == event.AddTask {
		task = new(Task)
		list[key] = task
	}
	before := *task
	task.Subject = cmp.Or(update.Subject, task.Subject)
	switch update.Status {
	case "completed", "deleted", "cancelled":
		task.Until, task.Finished, task.InProgress = cmp.Or(task.Until, step.At), update.Status == "completed", false
	case "pending", "in_progress":
		task.Until, task.Finished, task.InProgress = 0, false, update.Status == "in_progress"
	}
	if *task == before || step.inherited || task.Subject == "" {
		return nil
	}
	if task.Turn != step.Turn {
		task.Turn, step.Turn.tasks = step.Turn, append(step.Turn.tasks, task)
	}
	if task.At == 0 {
		task.At, d.Tasks = step.At, append(d.Tasks, task)
	}
	return task
}

const (
	taskLength = 200
	// maxWatched bounds how many earlier things each turn is compared with, which keeps time linear.
	maxWatched = 20
)

// lapseTasks closes a task once a turn has done work that its words describe, since the list is often left behind.
func (d *Digest) lapseTasks() {
	var open []*Task
	for _, turn := range d.Turns {
		if len(open) > 0 && !turn.Rewound && turn.Closing != "" && turn.acted() {
			done := phrase.PartsOf(turn.Gist() + " " + turn.commitSubjects())
			for _, task := range open {
				if isSpokenOf(task.Subject, done) {
					task.Until = cmp.Or(task.Until, turn.lastMoment())
				}
			}
		}
		open = slices.DeleteFunc(append(open, turn.tasks...), func(t *Task) bool { return t.Until != 0 && t.Until <= turn.lastMoment() })
		open = open[max(0, len(open)-maxWatched):]
	}
}

func (t *Turn) commitSubjects() (subjects string) {
	for _, commit := range t.Commits {
		subjects += commit.Subject + " "
	}
	return subjects
}

// wordsOf returns the words of a turn's request, closing message and commits.
func (d *Digest) wordsOf(t *Turn) phrase.Words {
	return phrase.PartsOf(phrase.Cap(t.Request, 2000) + " " + t.Closing + " " + t.commitSubjects())
}

// isSpokenOf reports whether later words are about a task: they hold the ticket that it starts
// with, or most of its own words.
func isSpokenOf(task string, later phrase.Words) bool {
	first, _, _ := strings.Cut(task, " ")
	ticket := strings.ContainsAny(first, "0123456789") && strings.Contains(first, "-")
	return ticket && phrase.PartsOf(first).Within(later) == 1 || phrase.PartsOf(phrase.Shorten(task, 100)).Within(later) >= 0.6
}

// acted reports whether the turn changed a file or ran a command.
func (t *Turn) acted() bool {
	return slices.ContainsFunc(t.Steps, func(s *Step) bool { return s.changedFile() || s.IsShell() && s.succeeded() })
}
