//! An output file that appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::Error;

/// A file that is checked before the work and written after it.
///
/// The content goes to a temporary file that is then renamed. That file exists only during
/// [`commit`](Self::commit), so a process that is killed while it works leaves nothing behind.
/// Devices and pipes, such as `/dev/stdout`, are written in place.
#[derive(Debug)]
pub struct OutputFile {
    name: PathBuf,
    target: Target,
}

#[derive(Debug)]
enum Target {
    /// An absolute path with its links resolved, so that a link is written through and not replaced.
    Regular(PathBuf),
    Device(File),
}

impl OutputFile {
    /// Checks that `path` can be written and is none of `inputs`, where `-` is standard input.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        if inputs.iter().any(|input| is_same_file(path, input)) {
            let name = path.display();
            return Err(Error::invalid(format!("{name} is the input; choose another name for the output")));
        }
        let target = Target::probe(path).map_err(|cause| refused(path, cause))?;
        Ok(Self { name: path.to_owned(), target })
    }

    /// Whether committing one of the two would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        matches!((&self.target, &other.target), (Target::Regular(a), Target::Regular(b)) if a == b)
    }

    /// Writes the content and puts the file in place. On an error, an older file stays as it was.
    pub fn commit(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            write(&mut out).and_then(|()| out.flush())
        };
        let result = match self.target {
            Target::Device(file) => match fill(&file) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
                result => result,
            },
            Target::Regular(path) => temporary_beside(&path).and_then(|temporary| {
                if let Ok(old) = fs::metadata(&path) {
                    temporary.as_file().set_permissions(old.permissions())?;
                }
                fill(temporary.as_file())?;
                temporary.persist(&path)?;
                Ok(())
            }),
        };
        result.map_err(|cause| refused(&self.name, cause))
    }
}

impl Target {
    fn probe(path: &Path) -> io::Result<Self> {
        let resolved = match fs::metadata(path) {
            Ok(old) => {
                // Opening it also turns away folders and read-only files, which a rename would not.
                let file = OpenOptions::new().append(true).open(path)?;
                if !old.is_file() || is_own_output(path) {
                    return Ok(Self::Device(file));
                }
                fs::canonicalize(path)?
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
                match (path.parent(), path.file_name()) {
                    (Some(folder), Some(name)) if !names_folder => fs::canonicalize(folder)?.join(name),
                    _ => return Err(error),
                }
            }
            Err(error) => return Err(error),
        };
        temporary_beside(&resolved)?;
        Ok(Self::Regular(resolved))
    }
}

/// Made as any other new file is, since a temporary one would be private to its owner.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".bestpath-").make_in(folder, |path| File::create_new(path))
}

fn is_same_file(output: &Path, input: &Path) -> bool {
    // Opening a pipe only to identify it could block.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    regular(output).is_some_and(|output| {
        Some(output) == if input == Path::new("-") { Handle::stdin().ok() } else { regular(input) }
    })
}

/// A redirected `/dev/stdout` is a regular file, but a rename would cut it off from the shell.
fn is_own_output(path: &Path) -> bool {
    let file = Handle::from_path(path).ok();
    file.is_some() && (file == Handle::stdout().ok() || file == Handle::stderr().ok())
}

fn refused(path: &Path, cause: io::Error) -> Error {
    Error::Write { name: path.display().to_string(), cause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let file = OutputFile::create(&path, &[]).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        file.commit(|out| out.write_all(b"old")).unwrap();

        let fail = |out: &mut dyn Write| out.write_all(&[0; 1 << 17]).and(Err(io::Error::other("full")));
        assert!(OutputFile::create(&path, &[]).unwrap().commit(fail).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn inputs_folders_and_missing_folders_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (input, alias) = (folder.path().join("in"), folder.path().join("alias"));
        fs::write(&input, "1").unwrap();
        fs::hard_link(&input, &alias).unwrap();
        for path in [&input, &alias, folder.path(), &folder.path().join("no/out"), &folder.path().join("no/")]
        {
            assert!(OutputFile::create(path, &[&input]).is_err(), "{path:?}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_permissions_and_devices_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [plain, new, link] = ["plain", "new", "link"].map(|name| folder.path().join(name));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        let write = |path: &Path| OutputFile::create(path, &[]).unwrap().commit(|out| out.write_all(b"x"));
        fs::write(&plain, "").unwrap();
        write(&new).unwrap();
        assert_eq!(mode(&new), mode(&plain));

        fs::set_permissions(&plain, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&plain, &link).unwrap();
        write(&link).unwrap();
        assert!(link.is_symlink());
        assert_eq!((mode(&plain), fs::read(&plain).unwrap()), (0o640, b"x".to_vec()));

        let device = OutputFile::create(Path::new("/dev/null"), &[]).unwrap();
        assert!(matches!(device.target, Target::Device(_)));
    }
}
