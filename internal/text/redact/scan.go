package redact

import (
	"slices"
	"strings"
)

// A rule looks for a secret wherever its trigger occurs, in either case.
//
// To keep the scan linear, find may read far ahead only when it then reports
// what it read, or when no other trigger of the rule can lie in that stretch.
type rule struct {
	trigger string // at least three bytes
	find    func(s string, at int) span
	// findAll stands in for find where other text lies between the trigger and its secrets. The scan
	// goes on into that text, so findAll reads no further than a fixed distance.
	findAll func(s string, at int) []span
}

// rulesFor returns a rule for each of the triggers, which commas separate.
func rulesFor(triggers string, find func(s string, at int) span) (rules []rule) {
	for trigger := range strings.SplitSeq(triggers, ",") {
		rules = append(rules, rule{trigger: trigger, find: find})
	}
	return rules
}

// The index is keyed by the low five bits of three bytes, which ignores case
// and keeps the table in the processor's first-level cache.
const trigramMask = 1<<15 - 1

var (
	bucketOf [trigramMask + 1]uint8
	buckets  = [][]rule{nil} // bucket 0 stands for no rule
)

func init() {
	for _, r := range slices.Concat(keyRules(), protocolRules(), commandRules(), blockRules(), nearRules(), nameRules()) {
		trigram := roll(roll(roll(0, r.trigger[0]), r.trigger[1]), r.trigger[2]) & trigramMask
		if bucketOf[trigram] == 0 {
			bucketOf[trigram] = uint8(len(buckets))
			buckets = append(buckets, nil)
		}
		buckets[bucketOf[trigram]] = append(buckets[bucketOf[trigram]], r)
	}
}

func roll(window uint32, c byte) uint32 { return window<<5 | uint32(c&31) }

// scan returns the secrets that the built-in rules find, in one pass.
func scan(s string) []span {
	var secrets []span
	for from := 0; ; {
		at, bucket := nextTrigger(s, from)
		if bucket == 0 {
			return secrets
		}
		from = at + 1
		for _, r := range buckets[bucket] {
			if !hasPrefixFold(s[at:], r.trigger) {
				continue
			}
			if r.findAll != nil {
				secrets = append(secrets, r.findAll(s, at)...)
			} else if secret := r.find(s, at); secret.found() {
				secrets = append(secrets, secret)
				from = max(from, secret.end)
				break
			}
		}
	}
}

func nextTrigger(s string, from int) (at int, bucket uint8) {
	if from+2 >= len(s) {
		return 0, 0
	}
	window := roll(roll(0, s[from]), s[from+1])
	rest := s[from+2:]
	for i := range len(rest) {
		window = roll(window, rest[i])
		if bucket := bucketOf[window&trigramMask]; bucket != 0 {
			return from + i, bucket
		}
	}
	return 0, 0
}
