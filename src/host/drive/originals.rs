//! What each path held before the program first changed it, so that the debugger can go back.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, Metadata};

use super::disk;
use crate::services::dos::drive::{CAPACITY, DosPath, Drive, Node};

#[derive(Default)]
pub struct Originals {
    paths: BTreeMap<DosPath, Original>,
    bytes_held: usize,
}

struct Original {
    host_path: PathBuf,
    /// `None` if nothing was there.
    found: Option<(Metadata, Vec<u8>)>,
}

impl Originals {
    /// Refuses a change that could not be undone, or that would touch something DOS cannot see.
    pub fn keep(&mut self, root: &Dir, path: &DosPath, host_path: &Path) -> io::Result<()> {
        let metadata = disk::metadata(root, host_path).ok();
        if metadata.is_none() && root.symlink_metadata(host_path).is_ok() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        if self.paths.contains_key(path) {
            return Ok(());
        }
        let mut found = None;
        if let Some(metadata) = metadata {
            if self.bytes_held as u64 + metadata.len() > CAPACITY.into() {
                return Err(ErrorKind::StorageFull.into());
            }
            let bytes = disk::read(root, host_path)?;
            self.bytes_held += bytes.len();
            found = Some((metadata, bytes));
        }
        let host_path = host_path.to_owned();
        self.paths
            .insert(path.clone(), Original { host_path, found });
        Ok(())
    }

    /// After a change that failed, there is nothing to undo.
    pub fn forget(&mut self, path: &DosPath) {
        if let Some(Original {
            found: Some((_, bytes)),
            ..
        }) = self.paths.remove(path)
        {
            self.bytes_held -= bytes.len();
        }
    }

    pub fn has(&self, path: &DosPath) -> bool {
        self.paths.contains_key(path)
    }

    /// Gives the paths that could not be put right. It goes on past them.
    pub fn reconcile(&mut self, root: &Dir, drive: &Drive) -> Vec<(PathBuf, io::Error)> {
        let mut failures = Vec::new();
        let mut note = |original: &Original, result: io::Result<()>| {
            failures.extend(
                result
                    .err()
                    .map(|error| (original.host_path.clone(), error)),
            );
        };
        // A folder is emptied before it goes, and made before it is filled.
        for (path, original) in self.paths.iter().rev() {
            let wants_folder = match drive.changed(path) {
                Some(node) => node.map(|node| node.entry().is_folder()),
                None => original
                    .found
                    .as_ref()
                    .map(|(metadata, _)| metadata.is_dir()),
            };
            note(
                original,
                remove_unless(root, &original.host_path, wants_folder),
            );
        }
        for (path, original) in &self.paths {
            match drive.changed(path) {
                Some(Some(node)) => note(original, put_node(root, &original.host_path, node)),
                Some(None) => {}
                None => note(original, original.restore(root)),
            }
        }
        // A path that is as it was belongs to the host again.
        let untouched = self
            .paths
            .keys()
            .filter(|path| drive.changed(path).is_none());
        for path in untouched.cloned().collect::<Vec<_>>() {
            self.forget(&path);
        }
        failures
    }
}

impl Original {
    fn restore(&self, root: &Dir) -> io::Result<()> {
        let Some((metadata, bytes)) = &self.found else {
            return Ok(());
        };
        put(root, &self.host_path, metadata.is_dir(), bytes)?;
        if metadata.is_file() {
            disk::set_modified(root, &self.host_path, metadata.modified()?.into_std())?;
        }
        root.set_permissions(&self.host_path, metadata.permissions())
    }
}

/// Removes what is there, unless it is of the wanted kind.
fn remove_unless(root: &Dir, path: &Path, wants_folder: Option<bool>) -> io::Result<()> {
    match disk::metadata(root, path).map(|metadata| metadata.is_dir()) {
        Ok(is_folder) if Some(is_folder) == wants_folder => Ok(()),
        Ok(true) => root.remove_dir(path),
        Ok(false) => root.remove_file(path),
        Err(_) => Ok(()),
    }
}

fn put_node(root: &Dir, path: &Path, node: &Node) -> io::Result<()> {
    put(
        root,
        path,
        node.entry().is_folder(),
        &node.contents.to_vec(),
    )?;
    disk::set_read_only(root, path, node.entry().is_read_only())
}

fn put(root: &Dir, path: &Path, is_folder: bool, bytes: &[u8]) -> io::Result<()> {
    match disk::read(root, path) {
        Ok(present) if present == bytes => Ok(()),
        Ok(_) => disk::set_read_only(root, path, false).and_then(|()| root.write(path, bytes)),
        Err(error) if root.symlink_metadata(path).is_ok() => Err(error),
        Err(_) if is_folder => root.create_dir(path),
        Err(_) => root.write(path, bytes),
    }
}
