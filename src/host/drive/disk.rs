//! Single operations on the host's folder. cap-std refuses any path or link that leaves it.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use cap_std::fs::{Dir, Metadata, OpenOptions};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::services::dos::drive::{Entry, MAX_FILE_SIZE, Stamp, attribute};

/// Anything but a file or a folder is not there: opening a FIFO or a device could block for ever.
pub fn metadata(root: &Dir, path: &Path) -> io::Result<Metadata> {
    let found = root
        .metadata(path)
        .ok()
        .filter(|found| found.is_file() || found.is_dir());
    found.ok_or(ErrorKind::NotFound.into())
}

pub fn entry(metadata: &Metadata, drive_is_read_only: bool) -> Entry {
    let modified = metadata
        .modified()
        .ok()
        .and_then(|time| Timestamp::try_from(time.into_std()).ok());
    let stamp = modified.map_or(Stamp::EARLIEST, |time| {
        Stamp::new(TimeZone::system().to_datetime(time))
    });
    if metadata.is_dir() {
        return Entry {
            attributes: attribute::FOLDER,
            stamp,
            size: 0,
        };
    }
    let read_only = drive_is_read_only || metadata.permissions().readonly();
    Entry {
        attributes: attribute::ARCHIVE | if read_only { attribute::READ_ONLY } else { 0 },
        stamp,
        size: metadata.len().try_into().unwrap_or(u32::MAX),
    }
}

/// A folder reads as empty.
pub fn read(root: &Dir, path: &Path) -> io::Result<Vec<u8>> {
    let (metadata, mut bytes) = (metadata(root, path)?, Vec::new());
    if metadata.len() > MAX_FILE_SIZE.into() {
        return Err(ErrorKind::PermissionDenied.into());
    }
    if metadata.is_file() {
        root.open(path)?
            .take(MAX_FILE_SIZE.into())
            .read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

pub fn open_for_writing(root: &Dir, path: &Path) -> io::Result<File> {
    metadata(root, path)?;
    Ok(root
        .open_with(path, OpenOptions::new().write(true))?
        .into_std())
}

/// If the disk fills part of the way through, the file gets its old length back.
pub fn write(file: &mut File, offset: u32, bytes: &[u8]) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    if length != u64::from(offset) {
        file.seek(SeekFrom::Start(offset.into()))?;
    }
    file.write_all(bytes)
        .or_else(|error| file.set_len(length).and(Err(error)))
}

/// As in DOS, a read-only folder still takes new files, so the host's is left alone.
pub fn set_read_only(root: &Dir, path: &Path, read_only: bool) -> io::Result<()> {
    let metadata = metadata(root, path)?;
    let mut permissions = metadata.permissions();
    if metadata.is_dir() || permissions.readonly() == read_only {
        return Ok(());
    }
    #[cfg(unix)]
    {
        use cap_std::fs::PermissionsExt;
        // `set_readonly(false)` would let everyone write.
        let mode = permissions.mode() & !0o222;
        permissions.set_mode(if read_only { mode } else { mode | 0o200 });
    }
    #[cfg(not(unix))]
    permissions.set_readonly(read_only);
    root.set_permissions(path, permissions)
}

/// DOS accepts impossible dates, which the host cannot hold.
pub fn set_stamp(root: &Dir, path: &Path, stamp: Stamp) -> io::Result<()> {
    let time = stamp
        .date_time()
        .and_then(|time| TimeZone::system().to_timestamp(time).ok());
    let time = time.and_then(|time| SystemTime::try_from(time).ok());
    time.map_or(Ok(()), |time| set_modified(root, path, time))
}

pub fn set_modified(root: &Dir, path: &Path, time: SystemTime) -> io::Result<()> {
    let file = open_for_writing(root, path).or_else(|error| match error.kind() {
        ErrorKind::PermissionDenied => Ok(root.open(path)?.into_std()),
        _ => Err(error),
    });
    file?.set_modified(time)
}
