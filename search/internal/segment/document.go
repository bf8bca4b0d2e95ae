package segment

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/lore/lore/search/internal/wire"
)

// A Document is one searchable unit of a file.
type Document struct {
	ID         string // need not be unique; the file's path and Line together are
	Line       int
	Date, Time string // YYYY-MM-DD and HH:MM, or ""
	Title      string
	Keywords   []string
	Body       string
	Context    string     // searched like Body but never quoted, such as the code under a comment
	Payload    string     // opaque data that Ref returns, together with Body
	Tags       []string   // exact labels to filter by, such as "kind:shim"
	Inactive   bool       // inactive, so it ranks below active documents
	Discount   uint8      // the percentage by which its score is reduced
	Outline    bool       // a month-index line: it scores its month, and is never a hit, listed or counted
	Synonyms   [][]string // groups of interchangeable words or phrases that this document defines
}

func (d *Document) encode(w *wire.Writer) {
	w.Text(d.ID)
	w.Int64(int64(d.Line))
	w.Text(d.Date)
	w.Text(d.Time)
	w.Text(d.Title)
	w.Texts(d.Keywords)
	w.Text(d.Body)
	w.Text(d.Context)
	w.Text(d.Payload)
	w.Texts(d.Tags)
	w.Bool(d.Inactive)
	w.Int64(int64(d.Discount))
	w.Bool(d.Outline)
	w.Int(len(d.Synonyms))
	for _, group := range d.Synonyms {
		w.Texts(group)
	}
}

func decodeDocument(data string) (Document, error) {
	r := wire.NewReader(data)
	d := Document{
		ID: r.Text(), Line: int(r.Int64()), Date: r.Text(), Time: r.Text(),
		Title: r.Text(), Keywords: r.Texts(), Body: r.Text(), Context: r.Text(), Payload: r.Text(), Tags: r.Texts(),
		Inactive: r.Bool(), Discount: uint8(r.Int64()), Outline: r.Bool(), Synonyms: wire.List(&r, (*wire.Reader).Texts),
	}
	return d, r.Err()
}

// A Date is the number YYYYMMDD, or 0 for none.
type Date uint32

// ParseDate reads a date or the start of one. The parts left out are 0, which
// sorts a month before its days. Anything else gives 0.
func ParseDate(text string) Date {
	var date Date
	for _, digits := range [...]int{4, 2, 2} {
		var part string
		part, text, _ = strings.Cut(text, "-")
		n, err := strconv.ParseUint("0"+part, 10, 16)
		if err != nil || len(part) > digits {
			return 0
		}
		date = date*100 + Date(n)
	}
	if text != "" {
		return 0
	}
	return date
}

// Month returns d without its day.
func (d Date) Month() Date { return d - d%100 }

// String formats a day as YYYY-MM-DD, a month as YYYY-MM and no date as "".
func (d Date) String() string {
	if d == 0 {
		return ""
	}
	digits := strconv.Itoa(100_000_000 + int(d))[1:] // with leading zeros
	if d == d.Month() {
		return digits[:4] + "-" + digits[4:6]
	}
	return digits[:4] + "-" + digits[4:6] + "-" + digits[6:]
}

// Flags are the boolean attributes of a document.
type Flags uint8

// The flags of a Row.
const (
	Inactive Flags = 1 << iota
	Outline
	Glossary // it defines synonyms
)

// A Row holds the attributes that ranking and listing read for every document.
type Row struct {
	Date     Date
	Length   uint32 // of the body, in positions
	Clock    uint16 // the number HHMM plus one, or 0 for no time
	Flags    Flags
	Discount uint8
}

const rowBytes = 12

func newRow(d *Document, length int) Row {
	row := Row{Date: ParseDate(d.Date), Length: uint32(length), Discount: min(d.Discount, 100)}
	if clock, err := strconv.ParseUint(strings.Replace(d.Time, ":", "", 1), 10, 15); err == nil {
		row.Clock = uint16(clock) + 1
	}
	if d.Inactive {
		row.Flags |= Inactive
	}
	if d.Outline {
		row.Flags |= Outline
	}
	if len(d.Synonyms) > 0 {
		row.Flags |= Glossary
	}
	return row
}

func (r Row) appendTo(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(b, uint32(r.Date))
	b = binary.LittleEndian.AppendUint32(b, r.Length)
	b = binary.LittleEndian.AppendUint16(b, r.Clock)
	return append(b, byte(r.Flags), r.Discount)
}

func decodeRow(data string) Row {
	var b [rowBytes]byte
	copy(b[:], data)
	order := binary.LittleEndian
	return Row{Date(order.Uint32(b[:])), order.Uint32(b[4:]), order.Uint16(b[8:]), Flags(b[10]), b[11]}
}
