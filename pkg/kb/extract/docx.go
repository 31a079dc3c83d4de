package extract

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"dsh-safe-workbench/pkg/kb/chunk"
)

// maxPartBytes limits one unpacked XML part, whose markup far outweighs its text.
const maxPartBytes = 16 * MaxTextBytes

// DOCX reads a Word document as Markdown: its body, footnotes and endnotes.
func DOCX(data []byte) (Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Document{}, errors.New("it is not a DOCX file, or it has a password: save it again as an unprotected .docx")
	}
	var w wordReader
	err = readPart(archive, "word/styles.xml", w.readStyles)
	for _, part := range []string{"document", "footnotes", "endnotes"} {
		if err == nil {
			err = readPart(archive, "word/"+part+".xml", w.readBody)
		}
	}
	switch {
	case errors.Is(err, ErrTooLong):
		return Document{}, err
	case err != nil:
		return Document{}, fmt.Errorf("it is damaged (%w): save it again from Word", err)
	case w.text.Len() == 0:
		return Document{}, errors.New("it holds no text; pictures are not read")
	}
	return NewDocument("", w.text.String(), chunk.Markdown)
}

// readPart decodes a part of the archive, if it has one of that name.
func readPart(archive *zip.Reader, name string, read func(*xml.Decoder) error) error {
	file, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	// The zip reader refuses more than the stated size.
	if info, err := file.Stat(); err == nil && info.Size() > maxPartBytes {
		return ErrTooLong
	}
	return read(xml.NewDecoder(file))
}

type wordReader struct {
	styleLevels map[string]int // heading level by style id
	text        strings.Builder

	paragraph  strings.Builder
	level      int
	listItem   bool
	tableDepth int
	inText     bool
}

// readStyles finds headings by name and outline level: style ids differ with Word's language.
func (w *wordReader) readStyles(decoder *xml.Decoder) error {
	type value struct {
		Val string `xml:"val,attr"`
	}
	var sheet struct {
		Styles []struct {
			ID      string `xml:"styleId,attr"`
			Name    value  `xml:"name"`
			Outline value  `xml:"pPr>outlineLvl"`
		} `xml:"style"`
	}
	err := decoder.Decode(&sheet)
	w.styleLevels = map[string]int{}
	for _, style := range sheet.Styles {
		name := strings.ToLower(style.Name.Val)
		level := outlineLevel(style.Outline.Val)
		if number, ok := strings.CutPrefix(name, "heading "); ok {
			level, _ = strconv.Atoi(number) // 0, no heading, if it is not a number
		} else if name == "title" {
			level = 1
		}
		w.styleLevels[style.ID] = level
	}
	return err
}

// outlineLevel converts Word's levels, which count from 0 and give 9 to body text.
func outlineLevel(value string) int {
	if n, err := strconv.Atoi(value); err == nil && n < 9 {
		return n + 1
	}
	return 0
}

func (w *wordReader) readBody(decoder *xml.Decoder) error {
	for w.text.Len()+w.paragraph.Len() <= MaxTextBytes {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = w.start(decoder, token)
		case xml.EndElement:
			w.end(token.Name.Local)
		case xml.CharData:
			if w.inText {
				w.paragraph.Write(token)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ErrTooLong
}

func (w *wordReader) start(decoder *xml.Decoder, element xml.StartElement) error {
	value := ""
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "val" {
			value = attribute.Value
		}
	}
	switch element.Name.Local {
	case "Fallback", "moveFrom", "del", "pPrChange", "tabs": // copies, tracked history and tab stops
		return decoder.Skip()
	case "t":
		w.inText = true
	case "txbxContent": // a text box, whose paragraphs sit inside another
		w.endParagraph()
	case "tab", "br", "cr":
		w.paragraph.WriteByte(' ')
	case "noBreakHyphen":
		w.paragraph.WriteByte('-')
	case "pStyle":
		w.level = w.styleLevels[value]
	case "outlineLvl":
		w.level = outlineLevel(value)
	case "numPr":
		w.listItem = true
	case "tbl":
		w.tableDepth++
	case "tr":
		w.text.WriteString("|")
	}
	return nil
}

func (w *wordReader) end(name string) {
	switch name {
	case "t":
		w.inText = false
	case "p":
		w.endParagraph()
	case "tc":
		w.text.WriteString(" |")
	case "tr":
		w.text.WriteString("\n")
	case "tbl":
		w.tableDepth--
		w.text.WriteString("\n")
	}
}

func (w *wordReader) endParagraph() {
	switch text := strings.TrimSpace(w.paragraph.String()); {
	case text == "":
	case w.tableDepth > 0:
		w.text.WriteString(" " + text)
	case w.level > 0:
		w.text.WriteString(strings.Repeat("#", min(w.level, 6)) + " " + text + "\n\n")
	case w.listItem:
		w.text.WriteString("- " + text + "\n\n")
	default:
		w.text.WriteString(text + "\n\n")
	}
	w.paragraph.Reset()
	w.level, w.listItem = 0, false
}
