package record

import "slices"

// A Signed write is a whole item, or one annotation on it, together with its author.
type Signed struct {
	Key        string      // identical in every clone
	By, Date   string      // By is "" if the file names no assistant
	Annotation *Annotation // nil for the item itself
}

// ListWrites returns the item and its active annotations, oldest first. For a retracted item it returns only the retraction.
func (it Item) ListWrites() []Signed {
	var writes []Signed
	if it.Status != StatusRetracted {
		writes = append(writes, Signed{Key: it.ID, By: it.By, Date: it.Date})
	}
	for i, annotation := range it.Annotations {
		if it.Status != StatusRetracted || annotation.Verb == Retracted {
			key := DeriveID(it.ID, string(annotation.Verb), annotation.Date, annotation.Link.ID, annotation.Text)
			writes = append(writes, Signed{Key: key, By: annotation.By, Date: annotation.Date, Annotation: &it.Annotations[i]})
		}
	}
	return writes
}

// ListSignedWrites returns the results of ListWrites that the file attributes to an assistant.
func (it Item) ListSignedWrites() []Signed {
	return slices.DeleteFunc(it.ListWrites(), func(write Signed) bool { return write.By == "" })
}
