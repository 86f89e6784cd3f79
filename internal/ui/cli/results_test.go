package cli

import (
	"holdfast/internal/agent/capacity"
	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/evidence"
	"holdfast/internal/agent/llm"
	"holdfast/internal/agent/risk"
	"holdfast/internal/base/digraph"
	"holdfast/internal/core/check"
	"holdfast/internal/kinds/memory"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/export"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/knowledge"
	"holdfast/internal/ops/learning"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/pins"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/records"
	"holdfast/internal/ops/report"
	"holdfast/internal/ops/routines"
	"holdfast/internal/ops/setup"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ui/render"
)

// results has the types that each released command prints as JSON.
var results = map[string][]any{
	"(failure)":        {render.Failure{}},
	"auth remove":      {setup.KeyChange{}},
	"auth set":         {setup.KeyChange{}},
	"auth status":      {setup.Keys{}},
	"brief":            {tickets.BriefResult{}},
	"cache forget":     {models.RemovedAnswers{}},
	"cache list":       {models.CachedAnswers{}},
	"cache prune":      {models.RemovedAnswers{}},
	"cache pull":       {llm.Exchange{}},
	"cache push":       {llm.Exchange{}},
	"cache show":       {models.CachedAnswer{}},
	"cache stats":      {models.CacheStats{}},
	"card forget":      {knowledge.CardsRemoved{}},
	"card list":        {knowledge.CardList{}},
	"card promote":     {knowledge.CardPromoted{}},
	"card purge":       {knowledge.CardsRemoved{}},
	"card show":        {knowledge.CardShown{}},
	"card trace":       {knowledge.CardTrace{}},
	"check":            {check.Result{}, gate.FixResult{}},
	"cost import":      {models.CostImport{}},
	"cost prune":       {models.CostPrune{}},
	"cost":             {cost.Report{}},
	"doctor":           {setup.Diagnosis{}},
	"done":             {tickets.DoneResult{}},
	"drift":            {pins.DriftResult{}},
	"evidence add":     {knowledge.EvidenceAdded{}},
	"evidence clear":   {knowledge.EvidenceCleared{}},
	"evidence report":  {evidence.Report{}},
	"export csv":       {export.ExportedCSV{}},
	"export github":    {export.Exported{}},
	"export jira":      {export.Exported{}},
	"export linear":    {export.Exported{}},
	"graph":            {digraph.Drawing{}},
	"hook install":     {setup.HookResult{}},
	"hook uninstall":   {setup.HookResult{}},
	"init":             {setup.InitResult{}},
	"learn attest":     {learning.Attested{}},
	"learn":            {learning.Learned{}},
	"list":             {records.ListResult{}},
	"llm key":          {llm.Lookup{}},
	"llm models":       {models.TierModels{}},
	"llm run":          {llm.Answer{}},
	"materialize":      {tickets.FilledBundle{}, tickets.MaterializeResult{}},
	"memory applied":   {knowledge.MemoryApplied{}},
	"memory budget":    {knowledge.MemoryBudget{}},
	"memory migrate":   {knowledge.MemoryMigration{}},
	"memory milestone": {knowledge.MemoryMilestone{}},
	"memory recall":    {knowledge.MemoryRecall{}},
	"memory stale":     {memory.Staleness{}},
	"memory tail":      {knowledge.MemoryTail{}},
	"memory tidy":      {knowledge.MemoryTidy{}},
	"memory write":     {knowledge.MemoryStored{}},
	"new":              {draft.Edited{}},
	"pattern import":   {knowledge.PatternCopied{}},
	"pattern list":     {knowledge.PatternList{}},
	"pattern share":    {knowledge.PatternCopied{}},
	"pattern suggest":  {knowledge.PatternSuggestions{}},
	"pin":              {pins.PinResult{}},
	"progress":         {tickets.ProgressResult{}},
	"queue audit":      {queueops.Decided{}},
	"queue autofix":    {queueops.AutofixResult{}},
	"queue capacity":   {capacity.Answer{}},
	"queue close":      {queueops.Decided{}},
	"queue gate":       {queueops.Gated{}},
	"queue next":       {queueops.NextResult{}},
	"queue partition":  {queueops.PartitionResult{}},
	"queue release":    {queueops.ReleaseResult{}},
	"queue snapshot":   {queueops.SnapshotResult{}},
	"queue sweep":      {queueops.SweepResult{}},
	"queue validate":   {queueops.Validated{}},
	"queue verdict":    {queueops.Decided{}},
	"ready":            {tickets.ReadyResult{}},
	"renumber":         {records.RenumberResult{}},
	"report":           {report.Result{}},
	"risk":             {risk.Assessment{}},
	"routine history":  {routines.HistoryResult{}},
	"routine install":  {routines.InstallResult{}},
	"routine list":     {routines.ListResult{}},
	"routine precheck": {routines.PrecheckResult{}},
	"routine resume":   {routines.ResumeResult{}},
	"routine run":      {routines.RunResult{}},
	"routine tick":     {routines.TickResult{}},
	"rules":            {gate.RulesResult{}},
	"search":           {records.SearchResult{}},
	"set":              {draft.Edited{}},
	"show":             {records.ShowResult{}},
	"why":              {records.WhyResult{}},
}
