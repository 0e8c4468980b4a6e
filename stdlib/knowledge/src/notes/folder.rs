//! Finds the notes' files and reads them.

use std::path::Path;

use truetap_types::{PathError, Root, text_of_file};
use walkdir::{DirEntry, WalkDir};

use super::{Note, markdown};

const FOLDER: &str = "knowledge";
const MAX_NOTE_BYTES: u64 = 256 << 10;
const MOST_NOTES: usize = 5_000;

pub(super) fn read_notes(project_root: &Path, warnings: &mut Vec<String>) -> Vec<Note> {
    let files = Root::new(project_root).map(|root| (note_files(&root, warnings), root));
    let Ok((files, root)) = files.inspect_err(|error| warnings.push(format!("can't read {project_root:?}: {error}")))
    else {
        return Vec::new();
    };
    let mut notes = Vec::new();
    for file in files {
        match root.read(&file, MAX_NOTE_BYTES).and_then(|bytes| text_of_file(&file, &bytes)) {
            Ok(text) => notes.extend(markdown::parse(file, &text, warnings)),
            // Its own message counts in megabytes.
            Err(PathError::TooLarge { .. }) => {
                warnings.push(format!("{file:?} is larger than the limit of {} KB; split it", MAX_NOTE_BYTES >> 10));
            }
            Err(error) => warnings.push(error.to_string()),
        }
    }
    notes
}

fn note_files(root: &Root, warnings: &mut Vec<String>) -> Vec<String> {
    let folder = root.path().join(FOLDER);
    if folder.symlink_metadata().is_err() {
        return Vec::new();
    }
    let name_of = |path: &Path| path.strip_prefix(root.path()).unwrap_or(path).to_string_lossy().into_owned();
    // Editors and macOS leave hidden files beside the real ones.
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut walk = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut files = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Err(error) => {
                let why = error.io_error().map_or("it links to a folder above it".to_owned(), ToString::to_string);
                warnings.push(format!("can't read {:?}: {why}", name_of(error.path().unwrap_or(&folder))));
            }
            Ok(entry) if entry.file_type().is_dir() => {
                if root.resolve(&name_of(entry.path())).inspect_err(|error| warnings.push(error.to_string())).is_err() {
                    walk.skip_current_dir();
                }
            }
            Ok(entry) if !entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) => {}
            Ok(_) if files.len() == MOST_NOTES => {
                warnings.push(format!("{FOLDER}/ has more than {MOST_NOTES} notes; the rest are not read"));
                break;
            }
            Ok(entry) => files.push(name_of(entry.path())),
        }
    }
    files
}
