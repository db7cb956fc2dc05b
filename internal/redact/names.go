package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Names here are folded: lower case, with no separators.
var (
	// credentialEndings mark a credential at any depth of a document.
	credentialEndings = []string{
		"apikey", "apikeys", "accesskey", "accesskeyid", "secretkey", "privatekey", "subscriptionkey", "masterkey",
		"accesstoken", "refreshtoken", "authtoken", "authorizationtoken", "sessiontoken", "securitytoken",
		"bearertoken", "apitoken", "azureadtoken", "subjecttoken", "actortoken", "identitytoken", "hftoken",
		"clientsecret", "apisecret", "clientassertion", "authorization", "credentials", "connectionstring",
	}
	// labelEndings are enough in the name of a header, variable or flag.
	labelEndings = []string{
		"key", "token", "secret", "password", "passwd", "authorization", "auth", "authentication", "signature",
		"credential", "credentials", "jwt", "assertion", "cookie", "keyid", "connectionstring",
	}
	harmlessLabels = []string{"idempotencykey", "websocketkey", "allowcredentials", "surrogatekey", "cachekey"}
	addressEndings = []string{"apibase", "baseurl", "endpoint", "proxy"}

	// topFields are credentials only at the top of a body, since data uses these words too.
	topFields   = []string{"token", "password", "secret", "jwt"}
	grantFields = []string{"assertion", "code", "codeverifier", "devicecode"}
	queryKeys   = []string{
		"key", "auth", "sig", "signature", "xamzsignature", "xamzcredential", "xgoogsignature", "xgoogcredential",
	}

	// toolFields hold what a tool was given or gave, which a grader must see unchanged.
	toolFields = []string{"arguments", "args", "kwargs", "input", "content", "properties", "initialstate"}
	// conversationFields hold what was said on the wire.
	conversationFields = []string{
		"messages", "message", "contents", "output", "choices", "candidates", "item", "delta", "toolresponse",
	}
)

var (
	endsLikeCredential = newEndings(credentialEndings).match
	endsLikeLabel      = newEndings(labelEndings).match
	endsHarmlessly     = newEndings(harmlessLabels).match
	endsLikeAddress    = newEndings(addressEndings).match
	// mayHoldCredential passes every field that a search could act on.
	mayHoldCredential = newEndings(labelEndings, credentialEndings, addressEndings, []string{"granttype", "value"}).match
)

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isSeparator(byte(r)) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isCredentialField(folded string) bool { return folded == "idtoken" || endsLikeCredential(folded) }

// isCredentialLabel judges the name of a header, an environment variable or a flag.
func isCredentialLabel(name string) bool { return endsLikeLabel(name) && !endsHarmlessly(name) }

func isCredentialHeader(name string) bool {
	return isCredentialLabel(name) || strings.EqualFold(name, subprotocolHeader)
}

// isTopCredential judges a field at the top of a body. grant says that the
// body asks for an OAuth token.
func isTopCredential(folded string, grant bool) bool {
	return isCredentialField(folded) || slices.Contains(topFields, folded) || grant && slices.Contains(grantFields, folded)
}
