package cli

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/lore/lore/kb/markdown"
)

// printJSON prints value as the command's single JSON object.
func (p *printer) printJSON(value any) { p.write(p.encodeJSON(value, "") + "\n") }

// encodeJSON returns value as indented JSON, with prefix before each continuation line. Nil slices become [], and control
// characters are escaped.
func (p *printer) encodeJSON(value any, prefix string) string {
	copied := reflect.New(reflect.TypeOf(value)).Elem()
	copied.Set(reflect.ValueOf(value))
	replaceNilSlices(copied)

	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(copied.Interface()); err != nil && p.err == nil {
		p.err = err
	}
	return escapeUnprintable(strings.TrimSuffix(out.String(), "\n"))
}

func replaceNilSlices(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			replaceNilSlices(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				replaceNilSlices(v.Field(i))
			}
		}
	case reflect.Slice:
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			replaceNilSlices(v.Index(i))
		}
	default:
	}
}

// escapeUnprintable escapes the control characters in text that encoding/json leaves unescaped.
func escapeUnprintable(text string) string {
	if markdown.ReplaceControls(text) == text {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if markdown.ReplaceControls(string(r)) == string(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
