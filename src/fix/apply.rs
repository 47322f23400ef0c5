//! Writes an edit into the source's own bytes, so that all the rest of the file stays as it was saved.

use std::fs;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use super::Fix;
use crate::input::{decode, read_file, write_file};
use crate::package::backup_of;
use crate::program::edits::Edit;

/// The edit's span is one of the decoded text.
pub fn edited(bytes: &[u8], edit: &Edit) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let encode = |text: &str| -> Vec<u8> {
        let of_unit = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        if encoding == UTF_8 {
            text.into()
        } else {
            text.encode_utf16().flat_map(of_unit).collect()
        }
    };
    let place_of = |place: usize| match encoding == UTF_8 {
        true => mark + place_among_bytes(&bytes[mark..], place),
        false => mark + encode(&decode(bytes)[..place]).len(),
    };
    let (start, end) = (place_of(edit.span.start), place_of(edit.span.end));
    [&bytes[..start], &encode(&edit.text), &bytes[end..]].concat()
}

/// A comment in another encoding is decoded to replacement characters, which have a length of their own.
fn place_among_bytes(bytes: &[u8], mut place: usize) -> usize {
    let mut passed = 0;
    for chunk in bytes.utf8_chunks() {
        if place <= chunk.valid().len() {
            break;
        }
        place -= chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
        passed += chunk.valid().len() + chunk.invalid().len();
    }
    passed + place
}

impl Fix {
    pub fn apply(&mut self) -> Result<()> {
        let (path, name) = (&self.path, self.path.display());
        let now = read_file(path).with_context(|| format!("cannot change {name}"))?;
        ensure!(
            now == self.original,
            "{name} has changed since it was tested, so it is left as it is; run this again"
        );
        let permissions = fs::metadata(path)?.permissions();
        ensure!(
            !permissions.readonly(),
            "{name} is read-only, so it is left as it is; make the edit yourself"
        );
        let backup = backup_of(path);
        write_file(&backup, now).with_context(|| format!("cannot write {}", backup.display()))?;
        write_file(path, &self.mended).with_context(|| format!("cannot write {name}"))?;
        // A script stays executable. Not every file system keeps permissions.
        _ = [path, &backup].map(|file| fs::set_permissions(file, permissions.clone()));
        self.backup = Some(backup);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_that_has_changed_meanwhile_is_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("d.py");
        fs::write(&path, "newer").unwrap();
        let mut fix = Fix {
            change: crate::fix::Change::of("old", &Edit::new(0, 0..3, "mended")),
            others: Vec::new(),
            pass: crate::session::conclude(Default::default(), false),
            backup: None,
            path: path.clone(),
            original: "old".into(),
            mended: "mended".into(),
        };
        assert!(fix.apply().unwrap_err().to_string().contains("has changed since it was tested"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "newer");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_the_edit_changes_however_the_file_is_encoded() {
        let utf16 = |text: &str, of_unit: fn(u16) -> [u8; 2]| {
            Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(of_unit))
        };
        type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
        let forms: [Form<'_>; 5] = [
            &|text| text.into(),
            &|text| format!("\u{feff}{text}").into(),
            &|text| [b"/* \xb0\xa1\xe7\xf1 */", text.as_bytes(), b"// \xff"].concat(),
            &|text| utf16(text, u16::to_le_bytes),
            &|text| utf16(text, u16::to_be_bytes),
        ];
        for form in forms {
            let bytes = form("// 별😀\r\nif (a < b)\r\n");
            let at = decode(&bytes).find('<').unwrap();
            assert_eq!(
                edited(&bytes, &Edit::new(0, at..at + 1, "<=")),
                form("// 별😀\r\nif (a <= b)\r\n")
            );
        }
    }
}
