package event

// These kinds say whose work a turn is, and whether it is private. No digest sees them.
const (
	Moved     Kind = iota + 100 // the working directory from here on, in Path
	Withheld                    // it stands for an event of a private turn; Continues unless that began the turn
	Worked                      // the call with this ID edits or commits in the folder in Path; Text is the message, if it commits in several
	Mentioned                   // Text has a line for each path in a call's input that the call's event may lack
	Touched                     // a call or message had a private path, by the rules whose key is in Name
	Ran                         // the call with this ID runs all its commands in the folder in Path
)

// IsTold reports whether a digest is to see the event.
func (e *Event) IsTold() bool { return e.Kind < Moved }

// HasFolder reports whether the event says where something was done.
func (e *Event) HasFolder() bool { return e.Kind == Moved || e.Kind == Worked || e.Kind == Ran }

// Texts returns the fields that hold text from a transcript.
func (e *Event) Texts() []*string {
	texts := []*string{&e.Name, &e.Text, &e.Path, &e.Code}
	for i := range e.Tasks {
		texts = append(texts, &e.Tasks[i].Subject)
	}
	return texts
}

// Pointers returns a pointer to each event.
func Pointers(events []Event) []*Event {
	all := make([]*Event, len(events))
	for i := range events {
		all[i] = &events[i]
	}
	return all
}
