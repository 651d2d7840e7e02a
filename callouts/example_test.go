package callouts_test

import (
	"fmt"
	"log"
	"os"

	"github.com/yuin/goldmark"

	"vaultsync/callouts"
)

func Example() {
	note := []byte("# Garden\n\n> [!tip]- Frost\n> None yet.\n\nMy own text.\n")
	if frost := callouts.Find(note, "tip", "Frost"); frost != nil {
		fmt.Print(frost.Body(note))
	}
	// Output: None yet.
}

func ExampleExtension() {
	markdown := goldmark.New(goldmark.WithExtensions(callouts.Extension{}))
	if err := markdown.Convert([]byte("> [!tip]+ *Frost*\n> Cover the beans.\n"), os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <details class="callout" data-callout="tip" data-callout-metadata="" open>
	// <summary class="callout-title"><em>Frost</em></summary>
	// <div class="callout-content">
	// <p>Cover the beans.</p>
	// </div>
	// </details>
}
