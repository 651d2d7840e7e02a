package redact

// letterBits gives, for each letter, how many bits it takes to name the one that follows it in a word, from a to z
// and in hexadecimal. The figures are −log₂ of the frequencies in the words of Go's standard library, at most 11.
var letterBits = [27]string{
	"9544975b5b6353b5b34366886a", // a
	"3656378b35928847b446389959", // b
	"385737735b4478288563589a7b", // c
	"4764267928a57748a54747766a", // d
	"474355687a945385733486758a", // e
	"4765337a2bb47636b4554b9a6b", // f
	"485727643ba56436b446489a89", // g
	"2986298b3ba76737b4645a8b79", // h
	"5645555bbb844246a543b5b7b5", // i
	"376526aa6a785636a7362a6aaa", // j
	"476626483b8664668736677969", // k
	"387527893b839837b855579b3b", // l
	"257629993b775843b95749aa9b", // m
	"484436394a6676479733668b7a", // n
	"6644756a6a644254b3444558ab", // o
	"396737764b739934b354599a6b", // p
	"885897b97bb6779785560bbbb8", // q
	"386526693b665537b544568b5b", // r
	"595827843b6667449742497a59", // s
	"396727842ba67946b3455a785a", // t
	"5546455b4ba44264b333a9b7b8", // u
	"2978178a3b977858a86899a89a", // v
	"287637833b968437b3479a78aa", // w
	"464534873a976862a76286957b", // x
	"665859a94ba53352b534886986", // y
	"376718883bb78759b779987965", // z
	"45444456487545548434565788", // at the start of a word
}

const wordStart = 26

// The classes of a letter or digit. A capital that follows another is a class of its own.
const (
	start = iota
	small
	capital
	capitals
	digit
)

// classBits gives how many bits it takes to say that a small letter, a capital or a digit follows each class in a name.
var classBits = [5][3]float64{
	start:    {0.8, 1.5, 4},
	small:    {0.2, 3.3, 6},
	capital:  {0.3, 2.8, 6},
	capitals: {3.3, 0.3, 5},
	digit:    {3, 2.5, 0.6},
}

// randomness returns by how many bits a run of letters and digits is likelier to have been drawn at random than to
// be a name made of words. It is about -10 for "getUserById" and 15 for "Zq8avT2mLw9x".
func randomness(run string) float64 {
	var asName float64
	var has [digit + 1]int
	class, before := start, wordStart
	for i := range len(run) {
		c := run[i]
		letter, next, bits := int(c|0x20)-'a', digit, classBits[class][2]+3.3
		switch {
		case lowers[c]:
			next, bits = small, classBits[class][0]
		case uppers[c] && (class == capital || class == capitals):
			next, bits = capitals, classBits[class][1]
		case uppers[c]:
			next, bits, before = capital, classBits[class][1], wordStart
		default:
			letter = wordStart
		}
		if next != digit {
			bits += float64(hexValue(letterBits[before][letter]))
		}
		if i > 0 && (c == run[i-1]+1 || i > 1 && c == run[i-1] && c == run[i-2]) { // as in an alphabet or a filler
			bits = min(bits, 3)
		}
		has[next] = 1
		asName, class, before = asName+bits, next, letter
	}
	alphabet := 10*has[digit] + 26*has[small] + 26*has[capital]
	return asName - float64(len(run))*alphabetBits[alphabet]
}

// alphabetBits holds log₂ of the size of each alphabet.
var alphabetBits = [63]float64{10: 3.32, 26: 4.70, 36: 5.17, 52: 5.70, 62: 5.95}

func hexValue(c byte) byte { return c&15 + 9*(c>>6) }
