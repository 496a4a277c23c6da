//! Wavefront OBJ: vertices, faces, and the names over them. No other file is opened.

use std::fmt::Display;
use std::path::Path;

use earcut::Earcut;

use super::names::{Choice, Names};
use super::triangles::{
    Kind, MAX_TRIANGLES, Point, Triangle, check_coordinate, check_count, cross, dot, minus,
};
use crate::input::{InputError, Source, Warning};

/// Cutting up a face can take the square of this.
const MAX_CORNERS: usize = 4096;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;

/// What an OBJ file may say that has no bearing on a surface's shape.
const IGNORED: [&str; 18] = [
    "vt",
    "vn",
    "vp",
    "vc",
    "s",
    "l",
    "p",
    "mg",
    "mtllib",
    "usemap",
    "maplib",
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "shadow_obj",
    "trace_obj",
    "",
];

pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    names: &mut Names<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Triangle>, InputError> {
    // Exporters write comments in any code page, so a stray byte is no error.
    let file = File(Source::of_file(path, &encoding_rs::UTF_8.decode(bytes).0));
    let (mut vertex_count, mut triangle_count, mut unknown) = (0, 0, None);
    file.each_with_kind(names, |statement, kind| {
        match statement.keyword {
            "v" if vertex_count == MAX_VERTICES => {
                let cause = format!("the mesh is past the limit of {MAX_VERTICES} vertices");
                return Err(file.error(statement.keyword, cause));
            }
            "v" => vertex_count += 1,
            "f" if kind.is_some() => {
                triangle_count += statement.words().count().saturating_sub(2);
            }
            "f" => {}
            keyword if !IGNORED.contains(&keyword) => unknown = unknown.or(Some(keyword)),
            _ => {}
        }
        check_count(triangle_count)
    })?;
    if let Some(keyword) = unknown {
        if vertex_count == 0 {
            return Err(file.error(keyword, "this is not an OBJ mesh: it has no vertices"));
        }
        let (name, line) = (file.0.name(), file.0.line_of(file.offset(keyword)));
        let message = format!("{name}:{line}: `{keyword}` is not understood, and is left out");
        warnings.push(Warning::new("unknown-statement", None, message));
    }
    let vertices = file.statements().filter(|statement| statement.keyword == "v");
    let vertices = vertices.map(|it| file.vertex(&it)).collect::<Result<Vec<_>, _>>()?;

    let (mut triangles, mut corners) = (Vec::with_capacity(triangle_count), Vec::new());
    let mut vertices_so_far = 0;
    file.each_with_kind(names, |statement, kind| {
        vertices_so_far += usize::from(statement.keyword == "v");
        if let ("f", Some(kind)) = (statement.keyword, kind) {
            corners.clear();
            for word in statement.words().take(MAX_CORNERS + 1) {
                corners.push(file.corner(word, &vertices, vertices_so_far)?);
            }
            if !(3..=MAX_CORNERS).contains(&corners.len()) {
                let count = statement.words().count();
                let cause = format!("a face has from 3 to {MAX_CORNERS} corners, not {count}");
                return Err(file.error(statement.keyword, cause));
            }
            cut_up(&corners, |corners| triangles.push(Triangle { corners, kind }));
        }
        Ok(())
    })?;
    Ok(triangles)
}

struct File(Source);

/// A line, with those that continue it, and without its comment.
struct Statement<'a> {
    keyword: &'a str,
    rest: &'a str,
}

impl<'a> Statement<'a> {
    fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let words = self.rest.split_ascii_whitespace().map(|word| word.trim_end_matches('\\'));
        let data = words.map(|word| word.split_once('#').map_or((word, false), |it| (it.0, true)));
        let mut has_ended = false;
        let before_comment = data.map_while(move |(word, ends)| {
            (!std::mem::replace(&mut has_ended, ends)).then_some(word)
        });
        before_comment.filter(|word| !word.is_empty())
    }
}

impl File {
    fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        let text = self.0.text();
        let mut lines = text.lines().map(str::trim_ascii).filter(|line| !line.starts_with('#'));
        std::iter::from_fn(move || {
            let first = lines.next()?;
            let mut last = first;
            while last.ends_with('\\') && !last.contains('#') {
                let Some(next) = lines.next() else { break };
                last = next;
            }
            let whole = &text[self.offset(first)..self.offset(last) + last.len()];
            let (keyword, rest) = whole.split_once([' ', '\t']).unwrap_or((whole, ""));
            Some(Statement { keyword, rest: rest.trim_ascii() })
        })
    }

    /// Visits each statement that is not a name, with the kind that the names give a face there.
    fn each_with_kind<'a>(
        &'a self,
        names: &mut Names<'_>,
        mut visit: impl FnMut(&Statement<'a>, Option<Kind>) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let [mut object, mut group, mut material] = [Choice::default(); 3];
        for statement in self.statements() {
            match statement.keyword {
                "o" => (object, group) = (names.choose(statement.rest), Choice::default()),
                // The format says that these are several groups, but exporters mean one name.
                "g" => {
                    let each = statement.words().chain([statement.rest]);
                    group = each.map(|name| names.choose(name)).max().unwrap_or_default();
                }
                "usemtl" => material = names.choose(statement.rest),
                _ => visit(&statement, names.kind(object.max(group).max(material)))?,
            }
        }
        Ok(())
    }

    /// A weight or a colour may follow the three coordinates.
    fn vertex(&self, statement: &Statement<'_>) -> Result<Point, InputError> {
        let (mut words, mut point) = (statement.words(), [0.0; 3]);
        for coordinate in &mut point {
            let short = || self.error(statement.keyword, "a vertex needs three coordinates");
            let word = words.next().ok_or_else(short)?;
            let number = word.parse().map_err(|_| {
                let error = self.error(word, format!("`{word}` is not a number"));
                if word.contains(',') { error.with_help(COMMA_HELP) } else { error }
            })?;
            *coordinate = check_coordinate(number).map_err(|cause| self.error(word, cause))?;
        }
        Ok(point)
    }

    /// The vertex of `7`, `7/1/2` or `-1`, which counts back from the `so_far` that came before.
    fn corner(&self, word: &str, vertices: &[Point], so_far: usize) -> Result<Point, InputError> {
        let written = word.split_once('/').map_or(word, |(vertex, _)| vertex);
        let index: isize = written
            .parse()
            .map_err(|_| self.error(word, format!("`{word}` is not the index of a vertex")))?;
        let (place, count) = match index {
            0.. => (index.unsigned_abs().checked_sub(1), vertices.len()),
            _ => (so_far.checked_add_signed(index), so_far),
        };
        place.and_then(|place| vertices.get(place)).copied().ok_or_else(|| {
            let cause = format!("the index {index} is out of range: there are {count} vertices");
            self.error(word, cause + ", counted from 1")
        })
    }

    /// Where a part of the text starts.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.0.text().as_ptr().addr()
    }

    fn error(&self, part: &str, cause: impl Display) -> InputError {
        self.0.error(self.offset(part)..self.offset(part) + part.len(), cause)
    }
}

const COMMA_HELP: &str = "OBJ takes a decimal point, and spaces between numbers";

/// Cuts a face into triangles that face as it does. It need not be convex.
fn cut_up(corners: &[Point], mut add: impl FnMut([Point; 3])) {
    let normal_of = |[a, b, c]: [Point; 3]| cross(minus(b, a), minus(c, a));
    let fan = || corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
    let sum = |a: Point, b: Point| [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
    let normal = fan().map(normal_of).fold([0.0; 3], sum);
    if fan().all(|triangle| dot(normal_of(triangle), normal) >= 0.0) {
        return fan().for_each(add);
    }
    let facing = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or(0);
    let flat = corners.iter().map(|corner| [corner[(facing + 1) % 3], corner[(facing + 2) % 3]]);
    let mut indices = Vec::<usize>::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    for three in indices.as_chunks::<3>().0 {
        let [a, b, c] = three.map(|index| corners[index]);
        add(if dot(normal_of([a, b, c]), normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
}
