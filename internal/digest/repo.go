package digest

// A Repo is what the repository says of a session's work. The ledger and machine records store it as JSON.
type Repo struct {
	Asked       bool         `json:"asked,omitempty"`  // git answered, so that what is open is known
	Remote      string       `json:"remote,omitempty"` // the name of the one to push to
	Commits     []RepoCommit `json:"commits,omitempty"`
	Uncommitted []string     `json:"uncommitted,omitempty"` // the files whose edits are only in the working tree
	Discarded   []Discard    `json:"discarded,omitempty"`
}

// A Discard is the edits to a file in (After, At], which were thrown away unless a commit holds them.
type Discard struct {
	Path  string `json:"path"`
	After int64  `json:"after,omitempty"`
	At    int64  `json:"at"`
}

// A RepoCommit is a commit that a session made, or that holds its edits.
type RepoCommit struct {
	// At is when the session made it. If it did not, Since and At are its first and last edit in the commit.
	At     int64 `json:"at"`
	Since  int64 `json:"since,omitempty"`
	Number int   `json:"number,omitempty"` // which of several that have those in common

	SHA      string `json:"sha"` // as it is now
	Subject  string `json:"subject"`
	Authored int64  `json:"authored"`
	ByYou    bool   `json:"by_you,omitempty"` // no session made it
	Branch   string `json:"branch,omitempty"`
	Landed   int64  `json:"landed,omitempty"` // when the default branch got it
	LandedOn string `json:"landed_on,omitempty"`
	Pull     string `json:"pull,omitempty"` // the number of the pull request that it landed with
	Reverted int64  `json:"reverted,omitempty"`
	State    string `json:"state,omitempty"` // one of those below, or empty
}

// The states of a commit. They are stored.
const (
	Unpushed = "unpushed"
	Lost     = "lost"    // a deleted worktree left it on no branch
	Dropped  = "dropped" // you reset it away, or deleted its branch
)

// IsSame reports whether the commit is the one with that place in its session.
func (c RepoCommit) IsSame(since, at int64, number int) bool {
	return c.Since == since && c.Number == number && (since != 0 || c.At == at)
}

// Past returns what stays true when the repository can no longer be asked.
func (r Repo) Past() (past Repo) {
	past.Discarded = r.Discarded
	for _, c := range r.Commits {
		if c.State != Dropped {
			c.State = ""
		}
		past.Commits = append(past.Commits, c)
	}
	return past
}

// Landed returns when the last of the commits landed, or 0 if one has not, or if all were reverted.
func (r Repo) Landed() (at int64) {
	for _, c := range r.Commits {
		switch {
		case c.State == Dropped || c.Reverted != 0:
		case c.Landed == 0:
			return 0
		default:
			at = max(at, c.Landed)
		}
	}
	return at
}

// A Branch is the one that was checked out from an instant on.
type Branch struct {
	At   int64  `json:"at"`
	Name string `json:"branch"`
}

// Branches are those of a session, in order.
type Branches []Branch

// At returns the one of an instant, or "" for none. The first holds from the start.
func (all Branches) At(instant int64) (name string) {
	for i, b := range all {
		if i == 0 || b.At <= instant {
			name = b.Name
		}
	}
	if name == "HEAD" {
		return ""
	}
	return name
}

// AllBranches returns at least one, which may have no name.
func (s *Story) AllBranches() Branches {
	if len(s.Branches) == 0 {
		return Branches{{Name: s.Branch}}
	}
	return s.Branches
}
