package redact

import (
	"slices"
	"strings"
)

// Names here are folded: lower case, with no separators.
var (
	// credentialEndings mark a credential at any depth of a document.
	credentialEndings = []string{
		"apikey", "accesskey", "accesskeyid", "secretkey", "privatekey", "subscriptionkey", "masterkey",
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

func fold(name string) string { return string(appendFolded(nil, name)) }

func appendFolded(folded []byte, name string) []byte {
	for i := range len(name) {
		switch c := name[i]; {
		case 'A' <= c && c <= 'Z':
			folded = append(folded, c+'a'-'A')
		case c != '-' && c != '_' && c != '.':
			folded = append(folded, c)
		}
	}
	return folded
}

func endsWithAny(folded string, endings []string) bool {
	for _, ending := range endings {
		// Comparing one byte first spares most of the calls.
		if len(folded) >= len(ending) && folded[len(folded)-1] == ending[len(ending)-1] && strings.HasSuffix(folded, ending) {
			return true
		}
	}
	return false
}

func isCredentialField(folded string) bool {
	return folded == "idtoken" || endsWithAny(folded, credentialEndings)
}

// isCredentialLabel judges the name of a header, an environment variable or a flag.
func isCredentialLabel(name string) bool {
	var buffer [32]byte
	folded := appendFolded(buffer[:0], name[max(0, len(name)-len(buffer)):])
	return endsWithAny(string(folded), labelEndings) && !endsWithAny(string(folded), harmlessLabels)
}

func isCredentialHeader(name string) bool {
	return isCredentialLabel(name) || strings.EqualFold(name, subprotocolHeader)
}

// isTopCredential judges a field at the top of a body. grant says that the
// body asks for an OAuth token.
func isTopCredential(folded string, grant bool) bool {
	return isCredentialField(folded) || slices.Contains(topFields, folded) || grant && slices.Contains(grantFields, folded)
}
