package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// schemas maps each tool name to the JSON schema of its arguments.
type schemas map[string]*jsonschema.Schema

// coerceArguments is middleware that converts unambiguous arguments to their declared types. The SDK rejects the others.
func (s schemas) coerceArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil && s[call.Params.Name] != nil {
			call.Params.Arguments = coerceObject(call.Params.Arguments, s[call.Params.Name])
		}
		return next(ctx, method, request)
	}
}

func coerceObject(raw json.RawMessage, schema *jsonschema.Schema) json.RawMessage {
	var arguments map[string]json.RawMessage
	if json.Unmarshal(raw, &arguments) != nil {
		return raw
	}
	coerced := map[string]json.RawMessage{}
	for name, value := range arguments {
		switch property := schema.Properties[name]; {
		case property == nil:
			coerced[name] = value
		case slices.Contains(schema.Required, name) || string(value) != "null" && string(value) != `""`:
			coerced[name] = coerceValue(value, property)
		}
	}
	return encodeJSON(coerced)
}

func coerceValue(value json.RawMessage, property *jsonschema.Schema) json.RawMessage {
	text, isScalar := parseScalar(value)
	trimmed := strings.TrimSpace(text)
	switch {
	case property.Type == "array":
		return coerceArray(value, property.Items)
	case !isScalar:
		return value
	case property.Type == "integer":
		if number, err := strconv.Atoi(trimmed); err == nil {
			return encodeJSON(number)
		}
	case property.Type == "boolean":
		if boolean, err := strconv.ParseBool(trimmed); err == nil {
			return encodeJSON(boolean)
		}
	case property.Type == "string" && slices.Contains(property.Enum, any(strings.ToLower(trimmed))):
		return encodeJSON(strings.ToLower(trimmed))
	case property.Type == "string": // an id may be all digits
		return encodeJSON(text)
	}
	return value
}

// coerceArray converts value to an array. It accepts an array, a JSON-encoded string array, or a single scalar.
func coerceArray(value json.RawMessage, element *jsonschema.Schema) json.RawMessage {
	var elements []json.RawMessage
	if text, isScalar := parseScalar(value); isScalar {
		var texts []string
		if json.Unmarshal([]byte(text), &texts) == nil && texts != nil {
			return encodeJSON(texts)
		}
		elements = append(elements, value)
	} else if json.Unmarshal(value, &elements) != nil {
		return value
	}
	for i := range elements {
		elements[i] = coerceValue(elements[i], element)
	}
	return encodeJSON(elements)
}

// parseScalar returns the content of a JSON string, or the literal of a JSON number.
func parseScalar(value json.RawMessage) (text string, ok bool) {
	if string(value) == "null" {
		return "", false
	}
	if json.Unmarshal(value, &text) == nil {
		return text, true
	}
	var number json.Number
	err := json.Unmarshal(value, &number)
	return number.String(), err == nil
}

func encodeJSON(value any) json.RawMessage {
	data, _ := json.Marshal(value) // every value here came from JSON
	return data
}
