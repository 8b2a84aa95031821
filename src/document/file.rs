//! Saves a file so that a reader, or a crash, sees either its old content or its new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces or creates a file, and the folders above it. A link is followed, and an existing file keeps its permissions.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike `NamedTempFile::new_in`, this gives a new file the usual permissions.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Ok(existing) = fs::metadata(&path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(content.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_reader_keeps_the_old_content_and_the_file_keeps_its_link_and_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("new/file"), folder.path().join("link"));
        write_atomically(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        let reader = fs::File::open(&file).unwrap();
        write_atomically(&link, "new").unwrap();
        assert_eq!([io::read_to_string(reader).unwrap(), fs::read_to_string(&file).unwrap()], ["old", "new"]);
        assert!(link.is_symlink() && fs::metadata(&file).unwrap().permissions().mode() & 0o777 == 0o640);
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }
}
