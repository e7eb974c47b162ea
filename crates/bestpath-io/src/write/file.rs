//! Output files that appear whole and together, or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use crate::Error;

/// A file that is checked before the work and written after it.
///
/// The content goes to a file that has no name until it is whole, so a process that is stopped in any
/// way leaves nothing behind. Devices and pipes, such as `/dev/stdout`, are written in place.
#[derive(Debug)]
pub struct OutputFile {
    name: PathBuf,
    target: Target,
}

/// Where a file's content goes. Seeking fails on a pipe.
pub trait Sink: Write + Seek + Send {}
impl<T: Write + Seek + Send> Sink for T {}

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

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Whether committing one of the two would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        let (Target::Regular(a), Target::Regular(b)) = (&self.target, &other.target) else { return false };
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        a == b || ignores_case && a.as_os_str().eq_ignore_ascii_case(b)
    }

    /// Writes the content and puts the file in place. On an error, an older file stays as it was.
    pub fn commit(self, write: impl FnOnce(&mut dyn Sink) -> io::Result<()>) -> Result<(), Error> {
        let mut batch = Batch::default();
        batch.add(self, write)?;
        batch.commit()
    }
}

/// The outputs of one job. None of them is in place until all have been written.
#[derive(Debug, Default)]
pub struct Batch {
    written: Vec<Written>,
    /// The sidecars of the files that will be replaced.
    stale: Vec<PathBuf>,
}

#[derive(Debug)]
struct Written {
    /// As the user gave it, for messages.
    name: PathBuf,
    path: PathBuf,
    content: File,
}

impl Batch {
    /// Writes a file's content. Only a device or a pipe gets it at once.
    pub fn add(
        &mut self,
        file: OutputFile,
        write: impl FnOnce(&mut dyn Sink) -> io::Result<()>,
    ) -> Result<(), Error> {
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            write(&mut out).and_then(|()| out.flush())
        };
        let result = match file.target {
            Target::Device(device) => match fill(&device) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
                result => result,
            },
            Target::Regular(path) => {
                tempfile::tempfile_in(path.parent().unwrap_or(&path)).and_then(|content| {
                    fill(&content)?;
                    self.written.push(Written { name: file.name.clone(), path, content });
                    Ok(())
                })
            }
        };
        result.map_err(|cause| refused(&file.name, cause))
    }

    /// Adds a raster, and removes the sidecars of the one that it replaces.
    pub fn add_raster(
        &mut self,
        file: OutputFile,
        write: impl FnOnce(&mut dyn Sink) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.remove_sidecars(&file);
        self.add(file, write)
    }

    /// What GDAL or a GIS stored beside an older file, such as overviews or a spatial index, would mislead them about
    /// the new one. So it is removed, unless this batch writes it anew.
    pub fn remove_sidecars(&mut self, file: &OutputFile) {
        if !matches!(file.target, Target::Regular(_)) {
            return;
        }
        for ending in [".aux.xml", ".ovr", ".msk", "-wal", "-shm"] {
            let mut sidecar = file.name.clone();
            sidecar.as_mut_os_string().push(ending);
            self.stale.push(sidecar);
        }
        if file.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("shp")) {
            self.stale
                .extend(["qix", "sbn", "sbx", "prj"].map(|extension| file.name.with_extension(extension)));
        }
    }

    /// Puts the files in place. All that can run out of space is done before the first one is replaced.
    pub fn commit(mut self) -> Result<(), Error> {
        self.stale.retain(|sidecar| self.written.iter().all(|file| file.name != *sidecar));
        #[cfg(unix)]
        let _signals = super::signals::Deferred::new();
        let mut named = Vec::new();
        for Written { name, path, content } in self.written {
            let temporary = name_beside(&path, content).map_err(|cause| refused(&name, cause))?;
            if let Ok(old) = fs::metadata(&path) {
                fs::set_permissions(&temporary, old.permissions()).map_err(|cause| refused(&name, cause))?;
            }
            named.push((temporary, name, path));
        }
        for (temporary, name, path) in named {
            temporary.persist(path).map_err(|error| refused(&name, error.into()))?;
        }
        let mut stale = self.stale.iter().filter(|sidecar| sidecar.is_file());
        stale.try_for_each(|sidecar| fs::remove_file(sidecar).map_err(|cause| refused(sidecar, cause)))
    }
}

impl Target {
    fn probe(path: &Path) -> io::Result<Self> {
        let path = match fs::metadata(path) {
            Ok(old) => {
                if let Some(stream) = own_output(path) {
                    return Ok(Self::Device(stream));
                }
                // Opening it also turns away folders and read-only files, which a rename would not.
                let file = OpenOptions::new().append(true).open(path)?;
                if !old.is_file() {
                    return Ok(Self::Device(file));
                }
                resolved(path)?
            }
            // A circle of links gives another error, so this ends.
            Err(error) if error.kind() == ErrorKind::NotFound && path.is_symlink() => {
                return Self::probe(&path.with_file_name(fs::read_link(path)?));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
                match (path.parent(), path.file_name()) {
                    (Some(folder), Some(name)) if !names_folder => resolved(folder)?.join(name),
                    _ => return Err(error),
                }
            }
            Err(error) => return Err(error),
        };
        hidden_beside(&path, |name| File::create_new(name))?;
        Ok(Self::Regular(path))
    }
}

/// Some virtual drives of Windows cannot resolve a path, and have no links either.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
        .or_else(|error| if cfg!(windows) && path.exists() { std::path::absolute(path) } else { Err(error) })
}

fn hidden_beside<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".bestpath-").make_in(path.parent().unwrap_or(path), make)
}

/// Gives a file a hidden name, since only a rename replaces an old file in one step. Where the system
/// cannot name an open file, a copy takes its place.
fn name_beside(path: &Path, mut content: File) -> io::Result<TempPath> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&content));
        if let Ok(linked) =
            hidden_beside(path, |name| Ok(linkat(CWD, &open, CWD, name, AtFlags::SYMLINK_FOLLOW)?))
        {
            return Ok(linked.into_temp_path());
        }
    }
    let mut copy = hidden_beside(path, |name| File::create_new(name))?;
    content.rewind()?;
    io::copy(&mut content, copy.as_file_mut())?;
    Ok(copy.into_temp_path())
}

fn is_same_file(output: &Path, input: &Path) -> bool {
    // Opening a pipe only to identify it could block.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    regular(output).is_some_and(|output| {
        Some(output) == if input == Path::new("-") { Handle::stdin().ok() } else { regular(input) }
    })
}

/// Standard output or error, if the shell redirected it to `path`. Such a file must be written through the stream:
/// a rename would leave the stream on the old file, and a second handle would overwrite the stream's output.
fn own_output(path: &Path) -> Option<File> {
    let file = path.is_file().then(|| Handle::from_path(path).ok())??;
    let stream = [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)?;
    stream.as_file().try_clone().ok()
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

        let fail = |out: &mut dyn Sink| out.write_all(&[0; 1 << 17]).and(Err(io::Error::other("full")));
        assert!(OutputFile::create(&path, &[]).unwrap().commit(fail).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_batch_replaces_nothing_until_it_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, sidecar] = ["old", "new", "old.aux.xml"].map(|name| folder.path().join(name));
        [&old, &sidecar].iter().for_each(|path| fs::write(path, "old").unwrap());
        let batch = || {
            let mut batch = Batch::default();
            for path in [&old, &new] {
                batch
                    .add_raster(OutputFile::create(path, &[]).unwrap(), |out| out.write_all(b"new"))
                    .unwrap();
            }
            batch
        };
        drop(batch());
        assert_eq!((fs::read(&old).unwrap(), new.exists(), sidecar.exists()), (b"old".to_vec(), false, true));
        batch().commit().unwrap();
        assert_eq!((fs::read(&old).unwrap(), new.exists(), sidecar.exists()), (b"new".to_vec(), true, false));
    }

    #[test]
    fn nothing_has_a_name_while_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let look = |out: &mut dyn Sink| {
            out.write_all(&[0; 1 << 17])?;
            write!(out, "{}", fs::read_dir(&folder)?.count())
        };
        OutputFile::create(&folder.path().join("out"), &[]).unwrap().commit(look).unwrap();
        let expected = if cfg!(unix) { b"\x000" } else { b"\x001" };
        assert!(fs::read(folder.path().join("out")).unwrap().ends_with(expected));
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

        fs::remove_file(&plain).unwrap();
        write(&link).unwrap();
        assert!(link.is_symlink() && plain.is_file());

        let device = OutputFile::create(Path::new("/dev/null"), &[]).unwrap();
        assert!(matches!(device.target, Target::Device(_)));
    }
}
