package plan

import (
	"path"
	"slices"

	"vaultsync/internal/config"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
)

// path returns where a new note goes.
func (s *Scope) path(kind string, v layout.Values) string {
	return s.Config.Layout.Path(s.Index.Folder, kind, v)
}

func (s *Scope) dayPath(day calendar.Day) string { return DayPath(s.Config, s.Index.Folder, day) }

// DayPath returns where a day's log goes.
func DayPath(c *config.Config, folder string, day calendar.Day) string {
	return c.Layout.Path(folder, layout.Daily, layout.Values{Date: day.Time()})
}

// Elsewhere returns the paths of our notes and folders of records that lie where an earlier layout put them.
func Elsewhere(r *ledger.Reader, site *publish.Site, c *config.Config) (files []string, _ error) {
	known, err := r.Notes(site.ID)
	if err != nil {
		return nil, err
	}
	layouts, err := site.Layouts(r, c.Paths)
	if err != nil {
		return nil, err
	}
	for _, earlier := range layouts[1:] {
		l, err := layout.New(earlier.Folder, earlier.Paths)
		if err != nil {
			return nil, err
		}
		if data := path.Join(earlier.Folder, "data"); earlier.Folder != site.Folder && site.IsFolder(data) {
			files = append(files, data)
		}
		for _, kind := range layout.Kinds() {
			then, now := l.Matcher(earlier.Folder, kind), c.Layout.Matcher(site.Folder, kind)
			for id, n := range known {
				if kindOf(id).Layout == kind && n.Exists && !n.Deleted && then.MatchString(n.Path) && !now.MatchString(n.Path) {
					files = append(files, n.Path)
				}
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
