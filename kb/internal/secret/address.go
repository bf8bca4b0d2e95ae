package secret

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

const (
	ruleIP   = "private-ip-address"
	ruleHost = "internal-host-name"
)

var (
	// internalZones are undelegated top-level domains that rarely end an identifier in code.
	internalZones = []string{"internal", "corp", "intranet", "intra", "lan", "localdomain"}
	// ambiguousZones also end file and field names (.env.local, user.home), so they match only in a host name's context.
	ambiguousZones = []string{"local", "home", "private"}
	publicZones    = []string{"com", "net", "org", "io", "dev", "co", "cloud", "cn", "de", "uk"}
	// codeRoots are the first labels of package and field names, as in com.acme.internal.
	codeRoots = strings.Fields(`com org net io java javax jdk sun kotlin kotlinx scala android androidx spring
		okhttp3 okio retrofit2 dagger rx junit akka
		this self settings options opts props`)
	// reservedRanges are the reserved private ranges, which identify no particular network.
	reservedRanges = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7", "fd00::/8"}
	// defaultAddresses are tool defaults that are identical on every machine, so they reveal nothing.
	defaultAddresses = strings.Fields(`10.0.2.0 10.0.2.1 10.0.2.2 10.0.2.3 10.0.2.15 10.0.2.16 10.0.3.2
		172.17.0.0 172.17.0.1 172.17.0.2 172.18.0.0 172.18.0.1 192.168.65.0 192.168.65.2 192.168.65.254 10.88.0.0 10.88.0.1
		10.96.0.0 10.96.0.1 10.96.0.10 10.244.0.0 10.42.0.0 10.43.0.0 10.43.0.1 10.43.0.10 192.168.49.1 192.168.49.2
		192.168.56.0 192.168.56.1 192.168.99.100 192.168.122.0 192.168.122.1 192.168.0.1 192.168.1.1 192.168.4.1
		100.100.100.100 100.100.100.200 172.31.0.0 fd00:ec2::254`)

	// commonHost matches default host names of tools, and example host names.
	commonHost = lazy.Regexp(`^(?:host\.[a-z-]+|\w+\.docker|metadata\.google|ec2|(?:[a-z]+-[a-z]+-\d\.)?compute)\.internal$|` +
		`^localhost\.localdomain$|^(?:(?:kubernetes\.default\.|kube-dns\.kube-system\.)?svc\.)?cluster\.local$|` +
		`(?:^|\.)(?:example|foo|my-?(?:svc|service|app|host|namespace))\.`)
	hostContext = lazy.Regexp(`(?:\b(?:at|on|ssh|ping|connects? to)|(?:host|server)(?:name)?(?: is|:)?|host=)[ "'\x60]*$`)
	// codeContext matches words that indicate an identifier in code rather than a host name.
	codeContext = lazy.Regexp(`\b(?:code|packages?|class(?:es)?|import(?:s|ed|ing)?|modules?|namespaces?|symbols?|methods?|fields?|` +
		`propert(?:y|ies)|attributes?|options?|flags?|(?:public|private|stable) api|stack ?traces?|proguard|true|false)\b`)
	versionContext = lazy.Regexp(`(?:\b(?:v|ver\.?|versions?|releases?|build|firmware|section|driver|sdk)|版本号?)[\s:=：是为"'\x60*]*` +
		`(?:is |was )?(?:[\d.]+(?:,| and| or| to) )*$|\b(?:upgrad|downgrad|bump|pin)\w*(?: \S+){0,3} (?:to|from) $|[=~<>]=$`)
	// productName matches a capitalised name before a version number, as in "on Oracle" or "MariaDB".
	productName = lazy.Regexp(`(?:[a-z,] [A-Z][a-z]+|[a-z][A-Z]+[a-z]*) $`)
)

func (s *scanner) findAddresses() {
	s.forEachName('.', isNameByte, s.checkDottedName)
	s.forEachName(':', func(c byte) bool { return isAlnum(c) || c == ':' }, s.checkIPv6)
}

// forEachName calls check for each maximal run of isNameByte bytes that contains separator after its first alphanumeric byte.
func (s *scanner) forEachName(separator byte, isNameByte func(byte) bool, check func(start, end int)) {
	for end := 0; ; {
		i := strings.IndexByte(s.lower[end:], separator)
		if i < 0 {
			return
		}
		start := end + i
		end = start
		for end < len(s.lower) && isNameByte(s.lower[end]) {
			end++
		}
		for start > 0 && isNameByte(s.lower[start-1]) {
			start--
		}
		name := strings.TrimRight(s.lower[start:end], "._-")
		trimmed := strings.TrimLeft(name, "._-")
		if strings.IndexByte(trimmed, separator) > 0 {
			check(start+len(name)-len(trimmed), start+len(name))
		}
	}
}

func (s *scanner) checkDottedName(start, end int) {
	name := s.lower[start:end]
	if strings.Trim(name, "0123456789.-") != "" {
		if s.isInternalHost(start, end) && !commonHost().MatchString(name) {
			s.findings = append(s.findings, Finding{Rule: ruleHost, Start: start, End: end, IsAddress: true})
		}
		return
	}
	for part := range strings.SplitSeq(name, "-") { // a range has two addresses
		s.checkIP(start, start+len(part))
		start += len(part) + 1
	}
}

func (s *scanner) checkIPv6(start, end int) {
	if name := s.lower[start:end]; strings.HasPrefix(name, "fd") || strings.HasPrefix(name, "fc") {
		s.checkIP(start, end)
	}
}

func (s *scanner) checkIP(start, end int) {
	ip, err := netip.ParseAddr(s.lower[start:end])
	if err != nil || !ip.IsPrivate() && !netip.MustParsePrefix("100.64.0.0/10").Contains(ip) {
		return
	}
	isRange := slices.ContainsFunc(reservedRanges, func(r string) bool { return strings.HasPrefix(s.lower[start:], r) })
	if isRange || slices.Contains(defaultAddresses, s.lower[start:end]) {
		return
	}
	if s.hasHostSyntax(start, end) || !s.isVersionNumber(start) {
		s.findings = append(s.findings, Finding{Rule: ruleIP, Start: start, End: end, IsAddress: true})
	}
}

func (s *scanner) isVersionNumber(start int) bool {
	// Version numbers do not start with 172 or 192, and 10.0.0.x is usually an address.
	isPlausibleVersion := strings.HasPrefix(s.text[start:], "10.") && !strings.HasPrefix(s.text[start:], "10.0.0.")
	return versionContext().MatchString(getTextBefore(s.lower, start)) ||
		isPlausibleVersion && productName().MatchString(getTextBefore(s.text, start))
}

func (s *scanner) isInternalHost(start, end int) bool {
	name := s.lower[start:end]
	zone := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case strings.HasSuffix(name, ".cluster.local"), strings.HasSuffix(name, ".home.arpa"):
		return true
	case slices.Contains(ambiguousZones, zone):
		return s.hasHostSyntax(start, end) || zone == "local" && hostContext().MatchString(getTextBefore(s.lower, start))
	case slices.Contains(internalZones, zone):
		return s.hasHostSyntax(start, end) || !s.isCodeIdentifier(start, end)
	case slices.Contains(publicZones, zone): // wiki.corp.acme.com
		labels := strings.Split(name, ".")
		return slices.ContainsFunc(labels[:len(labels)-2], func(label string) bool { return slices.Contains(internalZones, label) }) &&
			!s.isCodeIdentifier(start, end)
	}
	return false
}

// hasHostSyntax reports whether text[start:end] follows a URL scheme or a user name, or precedes a port.
func (s *scanner) hasHostSyntax(start, end int) bool {
	before, after := s.lower[:start], s.lower[end:]
	hasPort := len(after) > 2 && after[0] == ':' && allBytes(after[1:3], isDigit)
	return hasPort || strings.HasSuffix(before, "://") || strings.HasSuffix(before, "@")
}

// isCodeIdentifier reports whether text[start:end] is a package or field name, judging by its syntax and context.
func (s *scanner) isCodeIdentifier(start, end int) bool {
	name, before, after := s.lower[start:end], getTextBefore(s.lower, start), getTextAfter(s.lower, end)
	root, _, _ := strings.Cut(name, ".")
	switch {
	case slices.Contains(codeRoots, root), strings.HasPrefix(after, "("), strings.HasPrefix(after, ".*"), strings.HasSuffix(before, "$"):
		return true
	case strings.Contains(name, "-"), hostContext().MatchString(before): // an identifier has no hyphen
		return false
	case strings.HasSuffix(name, ".internal") && isKeyword(before, after): // its source text is scanned instead
		return true
	}
	words, following := strings.Fields(before), strings.Fields(after)
	contextWords := slices.Concat(words[max(0, len(words)-contextWordCount):], following[:min(len(following), contextWordCount)])
	return strings.Contains(name, "_") || codeContext().MatchString(strings.Join(contextWords, " "))
}

// isKeyword reports whether the name between before and after is alone on its line or an element of a keyword list.
func isKeyword(before, after string) bool {
	opens := before == "" || strings.HasSuffix(before, " / ") || strings.HasSuffix(before, " | ") || keywordLabel().MatchString(before)
	return opens && (after == "" || strings.HasPrefix(after, " / ") || strings.HasPrefix(after, " <!-- "))
}

var keywordLabel = lazy.Regexp(`keywords\**: $`)

// contextWordCount is the number of context words on each side of a name.
const contextWordCount = 5
