package model

import (
	"encoding/json"
	"fmt"
	"io"
)

func decodeChat(body []byte) (request Request, err error) {
	err = json.Unmarshal(body, &request)
	return request, err
}

func encodeChat(w io.Writer, step Step) {
	delta, finish := Args{"role": "assistant", "content": step.Text}, "stop"
	if step.Tool != "" {
		arguments, _ := json.Marshal(step.Args)
		function := Args{"name": step.Tool, "arguments": string(arguments)}
		delta["tool_calls"] = []Args{{"index": 0, "id": step.ID, "type": "function", "function": function}}
		finish = "tool_calls"
	}
	for _, choice := range []Args{{"index": 0, "delta": delta}, {"index": 0, "delta": Args{}, "finish_reason": finish}} {
		chunk, _ := json.Marshal(Args{"object": "chat.completion.chunk", "choices": []Args{choice}})
		fmt.Fprintf(w, "data: %s\n\n", chunk)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
