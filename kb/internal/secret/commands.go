package secret

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

const (
	// argument matches one quoted or unquoted command-line argument.
	argument = `(?:"([^"\n]{3,100})"|'([^'\n]{3,100})'|([^\s"'\x60;|-][^\s"'\x60;|]{2,100}))`
	// arguments matches the arguments between a program name and an option of the same command.
	arguments = `(?: [^|;&\x60]*?)? `
)

// newCommandRules returns the rules for passwords in command-line arguments.
func newCommandRules() []*rule {
	var rules []*rule
	for _, c := range []struct {
		keywords []string
		pattern  string
		isExempt func(match) bool
	}{
		// Programs whose short option is known to take a password.
		{[]string{"sshpass "}, `sshpass` + arguments + `-p ?` + argument, isProse},
		{[]string{"redis-cli ", "valkey-cli "}, `-cli` + arguments + `(?:-a|(?i:auth)) ` + argument, isProse},
		{[]string{"mysql", "mariadb"}, `\b(?:mysql|mariadb)[\w-]* (?:.* )?-p["']?([^\s"'\x60]{4,})`, nil},
		{[]string{"zip -", "sqlcmd "}, `(?:zip|sqlcmd)` + arguments + `-P ?` + argument, isProse},
		{[]string{"7z ", "7za ", "rar "}, `\b(?:7za?|(?:un)?rar) [a-z]` + arguments + `-p` + argument, nil},
		{[]string{"ldapsearch ", "ldapadd ", "ldapmodify ", "ldapdelete ", "ldapwhoami "},
			`\bldap[a-z]+` + arguments + `-w ` + argument, isProse},
		{[]string{"htpasswd -"}, `htpasswd -\w*b\w*(?: \S+){1,2} ` + argument + `(?:$|\x60)`, isProse},
		// Any program: an option that is named for a password, or that follows the user's name.
		{[]string{"-pass ", "storepass ", "keypass "}, `\s--?[\w-]*pass ` + argument, isOrdinaryValue},
		{[]string{" pass:"}, `-pass(?:in|out)? pass:` + argument, nil},
		{[]string{" -u", " --user", " login -"},
			`(?:\s(?:-[uU]|--user(?:name)?)[ =]?[\w@.]+|login)` + arguments + `-[pPw] ?` + argument, isOrdinaryValue},
		{[]string{" -u ", " -a ", " --user", " --auth"},
			`\s(?:-[uUa]|--user|--auth)[ =]["']?[\w@.\\-]+[:%,]([^\s"'\x60]{6,})`, isOrdinaryValue},
		{[]string{"echo "}, `echo (?:-n )?["']?(?:\w+:)?([^\s"']{4,})["']? ?\|[^|]*(?:sudo -\w*S|passwd|-stdin)`, isReferenceValue},
		{[]string{"identified "}, `(?i)\b(?:user|grant|role)\b.* identified (?:with \w+ )?by ` + argument, isNotSQL},
	} {
		r := &rule{
			id: rulePassword, keywords: c.keywords, pattern: lazy.Regexp(c.pattern),
			windowBytes: lineWindowBytes, startsBeforeKeyword: true,
		}
		if c.isExempt != nil {
			r.exemptions = append(r.exemptions, c.isExempt)
		}
		rules = append(rules, r)
	}
	return append(rules, &rule{
		id: ruleCurl, keywords: []string{"curl "}, windowBytes: lineWindowBytes,
		pattern: lazy.Regexp(`\bcurl (?:.* )?(?:-u|--user)[ =]?["']?[^\s:"']*:([^\s"'\x60]{3,})`),
	})
}

var commandContinuation = lazy.Regexp(`^ (?:-\w|(?:ssh|scp|sftp|rsync|ping)\b|\S+\.(?:zip|txt)\b)`)

// isProse reports whether m is in a sentence about an option, such as "sshpass -p shows up in ps", rather than in a command.
func isProse(m match) bool {
	if isReferenceValue(m) || allBytes(m.value, isUpper) {
		return true
	}
	inCode := strings.Count(m.before, "`")%2 == 1
	return !inCode && !m.isQuoted() && !mixesCharacterClasses(m.value) && !allBytes(m.value, isDigit) &&
		!commandContinuation().MatchString(m.after)
}

func isReferenceValue(m match) bool { return isReference(m.value) }

// isNotSQL reports whether m is prose such as "a user is identified by 'email'" rather than a CREATE USER statement.
func isNotSQL(m match) bool {
	return !sqlStatement().MatchString(m.before) || !m.isQuoted() && isOrdinaryValue(m)
}

var sqlStatement = lazy.Regexp(`IDENTIFIED|(?i:\b(?:create|alter) (?:user|role)\b|'@')`)
