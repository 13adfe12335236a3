//! Finds the program that the command line names.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::source::{self, DebugInfo};

/// Far more than DOS can load. The rest of an .EXE is debug data, or overlays that it reads itself.
const LARGEST_FILE: u64 = 64 << 20;
const SOURCE_ENDINGS: [&str; 5] = ["asm", "nasm", "s", "inc", "mac"];

pub struct Program {
    /// The file name that DOS shows it.
    pub name: String,
    pub image: Vec<u8>,
    pub info: DebugInfo,
    /// NASM's.
    pub warnings: String,
}

impl Program {
    pub fn find(path: &Path) -> Result<Self, String> {
        let shown = path.display();
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let plain = |image, info| Self {
            name: name.clone(),
            image,
            info,
            warnings: String::new(),
        };
        let builtin = source::builtin(&path.to_string_lossy());
        match (path.metadata(), builtin) {
            (Ok(file), _) if !file.is_file() => Err(format!(
                "{shown} is not a file; name a .COM, an .EXE or a NASM .asm"
            )),
            (Ok(_), _) if is_source(path) => {
                let built = source::assemble(path)?;
                Ok(Self {
                    name: Path::new(&name)
                        .with_extension("com")
                        .to_string_lossy()
                        .into(),
                    warnings: built.warnings,
                    ..plain(built.image, built.info)
                })
            }
            (Ok(_), _) => Ok(plain(
                read(path)?,
                source::linker_map(path).unwrap_or_default(),
            )),
            (Err(_), Some(game)) => Ok(plain(game.image.into(), game.info())),
            (Err(error), None) if error.kind() == ErrorKind::NotFound => Err(match twin(path) {
                Some(twin) => format!("there is no file {shown}; did you mean {twin}?"),
                None => format!(
                    "there is no file {shown}; check its name and folder, or try the built-in \
                     hanoi.com or fifteen.com"
                ),
            }),
            (Err(error), None) => Err(unreadable(path, &error)),
        }
    }
}

pub fn is_source(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    SOURCE_ENDINGS
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut image = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut image));
    match read.map_err(|error| unreadable(path, &error))? as u64 > LARGEST_FILE {
        true => Err(format!(
            "{} is too large: over 64 MiB, and a DOS program must fit in 640 KiB; check that it \
             is the right file",
            path.display()
        )),
        false => Ok(image),
    }
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> String {
    format!(
        "cannot read {}: {error}; check its name and permissions",
        path.display()
    )
}

/// A file that DOS would have found: in another letter case, or with the ending left out.
fn twin(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let names = ["", ".com", ".exe", ".asm"].map(|ending| format!("{wanted}{ending}"));
    let folder = Path::new(".").join(path.parent()?);
    let files = folder
        .read_dir()
        .ok()?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let found = files
        .filter(|file| names.iter().any(|name| name.eq_ignore_ascii_case(file)))
        .min()?;
    Some(path.with_file_name(found).display().to_string())
}
