//! A student's working copy of a built-in game.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::builtin::{GAMES, SOURCES};
use super::text;

const EXTENSIONS: [&str; 4] = ["asm", "inc", "lab", "md"];

/// Writes nothing if any of the files exists already. Returns the files written.
pub fn write_starter(game: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let name = game.to_lowercase();
    let name = name.strip_suffix(".com").unwrap_or(&name);
    let games = GAMES.map(|game| game.name);
    if !games.contains(&name) {
        let games = games.join(" or ");
        return Err(format!("there is no starter for `{game}`; choose {games}"));
    }
    let mut files = copies(name, folder);
    files.extend(copies("lib", &folder.join("lib")));

    let mut paths = files.iter().map(|(path, _)| path);
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(format!(
            "{} already exists, so nothing was written; choose a new or empty folder",
            taken.display()
        ));
    }
    let failed = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let library = folder.join("lib");
    fs::create_dir_all(&library).map_err(|error| failed(&library, error))?;
    for (path, text) in &files {
        write_new(path, text).map_err(|error| failed(path, error))?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// Each file under the embedded folder `from`: where it goes, and its text.
fn copies(from: &str, to: &Path) -> Vec<(PathBuf, String)> {
    let mut copies = Vec::new();
    let mut folders = Vec::from_iter(SOURCES.get_dir(from));
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let extension = file.path().extension().unwrap_or_default();
            if let Ok(name) = file.path().strip_prefix(from)
                && EXTENSIONS.iter().any(|known| extension == *known)
            {
                // The library lies beside the games here, and inside the copy there.
                let text = text::clean(file.contents());
                let text = text::decode_source(&text).replace("../lib/", "lib/");
                copies.push((to.join(name), text));
            }
        }
    }
    copies
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    File::create_new(path)?.write_all(text.as_bytes())
}
