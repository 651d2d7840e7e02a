package transcript_test

import (
	"fmt"
	"log"

	"vaultsync/sources/sessionlog"
	"vaultsync/sources/transcript"
)

func Example() {
	files, err := transcript.List("testdata/home")
	if err != nil {
		log.Fatal(err)
	}
	reader, err := transcript.Open(files[0], sessionlog.Cursor{})
	if err != nil {
		log.Fatal(err)
	}
	defer reader.Close()
	for reader.Next() {
		switch record := reader.Record(); record.Kind {
		case sessionlog.Prompt:
			fmt.Println("asked:", record.Text)
		case sessionlog.Reply:
			fmt.Println("answered in", record.Usage[0].Output, "tokens:", record.Text)
		}
	}
	// Output:
	// asked: Which port does the server use?
	// answered in 9 tokens: Port 8080.
}
