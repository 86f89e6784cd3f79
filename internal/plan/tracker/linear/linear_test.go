package linear

import (
	"testing"

	"holdfast/internal/plan/tracker"
	"holdfast/internal/test/linearfake"
)

// If this fails, the next export duplicates every issue that users have.
func TestDerivedIDsNeverChange(t *testing.T) {
	b := board{Workspace: &Workspace{organization: "org"}, bundle: &tracker.Bundle{UID: "uid"}}
	if got := b.id("issue", "T-001", 0); got != "8e372cc1-b3cc-48d1-b255-e05762fec65f" {
		t.Errorf("got %s", got)
	}
	if deriveID("a", "bc", "issue", "T-1", 10) == deriveID("ab", "c", "issue", "T-11", 0) {
		t.Error("the parts are not framed")
	}
}

func TestOperationsAgreeWithLinearsSchema(t *testing.T) {
	for _, operation := range []string{
		organizationQuery, teamsQuery, statesQuery, labelsQuery, projectQuery, milestonesQuery, issuesQuery,
		projectIssuesQuery, issueQuery, attachmentsQuery, blockersQuery, usersQuery,
		createIssue, updateIssue, createRelation, createLabel, createProject, updateProject, createMilestone,
		updateMilestone, createAttachment, requestUpload,
	} {
		if _, err := linearfake.Validate(operation); err != nil {
			t.Errorf("%s\n%v", operation, err)
		}
	}
}
