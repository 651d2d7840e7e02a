package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"vaultsync/internal/text/redact"
	"vaultsync/sources/internal/jsonl"
	"vaultsync/sources/sessionlog"
)

func (d *decoder) assistant(v *fastjson.Value, r *sessionlog.Record) {
	message := v.Get("message")
	content := message.Get("content")
	if jsonl.Is(message, "<synthetic>", "model") || v.GetBool("isApiErrorMessage") {
		if v.GetBool("isApiErrorMessage") {
			r.Kind, r.Text = sessionlog.Failure, contentText(content)
		}
		return
	}
	r.Kind, r.Text, r.Usage = sessionlog.Reply, contentText(content), usages(v, r.UUID)
	r.Continues = jsonl.Is(message, "tool_use", "stop_reason")
	for _, block := range content.GetArray() {
		if jsonl.Is(block, "tool_use", "type") {
			c := call(jsonl.Text(block, "id"), jsonl.Text(block, "name"), block.Get("input"))
			r.Calls = append(r.Calls, c)
			if c.Command == "" && (c.Edits != nil || !redact.IsSecretFile(c.Path)) {
				d.expectQuiet(c)
			}
		}
	}
}

func (d *decoder) expectQuiet(c sessionlog.Call) {
	if d.quiet == nil {
		d.quiet = map[string]string{}
	}
	d.quiet[c.ID] = c.Tool
}

func usages(v *fastjson.Value, uuid string) []sessionlog.Usage {
	message := v.Get("message")
	figures := message.Get("usage")
	if figures.GetObject() == nil && !message.Exists("id") {
		return nil
	}
	response := usage(figures)
	response.Request, response.Model = jsonl.Text(v, "requestId"), jsonl.Text(message, "model")
	response.ID = cmp.Or(identifier(message.Get("id")), response.Request, uuid)
	response.Finished = len(message.GetStringBytes("stop_reason")) > 0
	all := []sessionlog.Usage{response}
	for _, iteration := range figures.GetArray("iterations") {
		if jsonl.Is(iteration, "advisor_message", "type") {
			advice := usage(iteration)
			advice.ID = response.ID + "/advisor/" + strconv.Itoa(len(all))
			advice.Model = cmp.Or(jsonl.Text(iteration, "model"), jsonl.Text(v, "advisorModel"))
			advice.Request, advice.Finished, advice.US = response.Request, response.Finished, response.US
			all = append(all, advice)
		}
	}
	return append(all, attempts(response, figures.GetArray("iterations"))...)
}

// attempts returns what was billed before another model took a response over. The response's own
// figures leave that out, and an attempt without output is free.
func attempts(response sessionlog.Usage, iterations []*fastjson.Value) (billed []sessionlog.Usage) {
	served := 0
	for i, iteration := range iterations {
		if jsonl.Is(iteration, "fallback_message", "type") {
			served = i
		}
	}
	for i, iteration := range iterations[:served] {
		if attempt := usage(iteration); jsonl.Is(iteration, "message", "type") && attempt.Output > 0 {
			attempt.ID, attempt.Model = response.ID+"/attempt/"+strconv.Itoa(i), jsonl.Text(iteration, "model")
			attempt.Request, attempt.Finished, attempt.US = response.Request, response.Finished, response.US
			billed = append(billed, attempt)
		}
	}
	return billed
}

func usage(v *fastjson.Value) sessionlog.Usage {
	short := jsonl.Count(v, "cache_creation", "ephemeral_5m_input_tokens")
	long := jsonl.Count(v, "cache_creation", "ephemeral_1h_input_tokens")
	written := cmp.Or(jsonl.Count(v, "cache_creation_input_tokens"), short+long)
	long = min(long, written)
	return sessionlog.Usage{
		Input:        jsonl.Count(v, "input_tokens"),
		Output:       jsonl.Count(v, "output_tokens"),
		CacheWrite5m: written - long,
		CacheWrite1h: long,
		CacheRead:    jsonl.Count(v, "cache_read_input_tokens"),
		WebSearches:  jsonl.Count(v, "server_tool_use", "web_search_requests"),
		Fast:         jsonl.Is(v, "fast", "speed"),
		US:           jsonl.Is(v, "us", "inference_geo"),
	}
}

func call(id, tool string, input *fastjson.Value) sessionlog.Call {
	c := sessionlog.Call{
		ID: id, Tool: tool, Inputs: sessionlog.InputsOf(input),
		Path: firstText(input, "file_path", "notebook_path"),
		Text: firstText(input, "description", "plan", "skill", "query", "url", "pattern"),
	}
	if strings.HasPrefix(tool, "mcp__") {
		c.Text = cmp.Or(jsonl.Text(input, "title"), c.Text)
	}
	switch tool {
	case "Bash", "PowerShell":
		c.Command = jsonl.Text(input, "command")
	case "Edit":
		c.Edits = []sessionlog.Edit{edit(input)}
	case "MultiEdit":
		for _, each := range input.GetArray("edits") {
			c.Edits = append(c.Edits, edit(each))
		}
	case "Write", "NotebookEdit":
		c.Edits = []sessionlog.Edit{{New: firstText(input, "content", "new_source")}}
	case "TodoWrite":
		for _, todo := range input.GetArray("todos") {
			c.Tasks = append(c.Tasks, sessionlog.Task{Subject: jsonl.Text(todo, "content"), Status: jsonl.Text(todo, "status")})
		}
	case "TaskCreate", "TaskUpdate":
		c.Tasks = []sessionlog.Task{{ID: identifier(input.Get("taskId")), Subject: jsonl.Text(input, "subject"), Status: jsonl.Text(input, "status")}}
	}
	return c
}

func edit(v *fastjson.Value) sessionlog.Edit {
	return sessionlog.Edit{Old: jsonl.Text(v, "old_string"), New: jsonl.Text(v, "new_string")}
}
