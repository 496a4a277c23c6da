//! Lines and routes between places on a map.

use anyhow::Context;

use crate::import::{LoadedMap, find_channel, world_position};
use crate::path::{Route, Router, scen};
use crate::{Line, Map, Pos, SpanHit};

pub(crate) struct LineAnswer {
    pub line: Line,
    pub hit: Option<SpanHit>,
    pub reason: String,
    pub warnings: Vec<String>,
}

pub(crate) fn line(loaded: &LoadedMap, ends: [&str; 2], name: &str) -> anyhow::Result<LineAnswer> {
    let ([from, to], map) = (positions(ends, loaded)?, &loaded.map);
    let channel = find_channel(map, name)?;
    let (line, rule) = (map.line(from, to, channel)?, map.cross_layer(channel));
    let hit = line.blocked_at().and_then(|at| map.span_hit(from, to, channel, at));
    let reason = match line {
        Line::Clear => format!("nothing blocks {name} from {from} to {to}"),
        Line::Blocked(at) => {
            let span = hit.map(|hit| format!(": {hit}")).unwrap_or_default();
            format!("{} at {at} blocks {name}{span}", map.blocker_noun(at, hit))
        }
        Line::Covered(at) => {
            format!("{} at {at} covers the lower end, and {name} is {rule}", map.cell(at).noun())
        }
        Line::Isolated => format!("the ends are on different layers, and {name} is {rule}"),
    };
    let void = [from, to].into_iter().filter(|&end| map.cell(end).is_void());
    let warnings = void.map(|end| format!("{end} is void, so nobody can be there")).collect();
    Ok(LineAnswer { line, hit, reason, warnings })
}

pub(crate) struct RouteAnswer {
    pub ends: [Pos; 2],
    pub route: Option<Route>,
    pub warnings: Vec<String>,
}

pub(crate) fn route(loaded: &LoadedMap, ends: [&str; 2]) -> anyhow::Result<RouteAnswer> {
    let (ends, map) = (positions(ends, loaded)?, &loaded.map);
    let route = Router::new().on(map).route(ends[0], ends[1])?;
    let fault = |(flag, end)| Some(format!("{flag}: {}", map.check_footing(end).err()?));
    let warnings: Vec<_> = ["--from", "--to"].into_iter().zip(ends).filter_map(fault).collect();
    Ok(RouteAnswer { ends, route: route.filter(|_| warnings.is_empty()), warnings })
}

/// The rows of a Moving AI scenario, each with the length of its route if it has one.
pub(crate) struct SolvedRows {
    pub rows: Vec<scen::Row>,
    pub lengths: Vec<Option<f64>>,
    pub warnings: Vec<String>,
}

pub(crate) fn solve_rows(map: &Map, rows: Vec<scen::Row>, done: impl Fn() + Sync) -> SolvedRows {
    let lengths = scen::solve(map, &rows, done);
    SolvedRows { warnings: scen::warnings(map, &rows, &lengths), rows, lengths }
}

fn positions([from, to]: [&str; 2], loaded: &LoadedMap) -> anyhow::Result<[Pos; 2]> {
    Ok([position(from, loaded).context("--from")?, position(to, loaded).context("--to")?])
}

/// Reads `X,Y`, `X,Y,LAYER`, `@X,Y,Z` or the name of a place.
pub(crate) fn position(text: &str, loaded: &LoadedMap) -> anyhow::Result<Pos> {
    let is_numeric = text.contains(',') || text.parse::<f64>().is_ok();
    let at = if is_numeric && loaded.places.get(text).is_none() {
        match text.trim().strip_prefix('@') {
            Some(point) => world_position(&loaded.map, parse_point(point)?)?,
            None => parse_pos(text).map_err(anyhow::Error::msg)?,
        }
    } else {
        loaded.places.find(text)?.position(&loaded.map)
    };
    loaded.map.check_bounds(at)?;
    Ok(at)
}

fn parts(text: &str) -> Vec<&str> {
    text.trim().trim_matches(['[', ']']).split(',').map(str::trim).collect()
}

fn parse_point(text: &str) -> anyhow::Result<[f64; 3]> {
    let [x, y, z] = parts(text)[..] else { anyhow::bail!("a point of the world is @X,Y,Z") };
    let number =
        |text: &str| text.parse().ok().with_context(|| format!("`{text}` is not a number"));
    Ok([number(x)?, number(y)?, number(z)?])
}

/// Reads `X,Y` or `X,Y,LAYER`.
fn parse_pos(text: &str) -> Result<Pos, String> {
    let (x, y, layer) = match parts(text)[..] {
        [x, y] => (x, y, "1"),
        [x, y, layer] => (x, y, layer),
        _ => return Err("a position is X,Y or X,Y,LAYER".into()),
    };
    let coordinate = |text: &str| {
        text.parse().map_err(|_| format!("`{text}` is not a whole number from 0 to 16383"))
    };
    match layer.parse() {
        Ok(layer @ 1..) => Ok(Pos::new(coordinate(x)?, coordinate(y)?, layer)),
        _ => Err(format!("`{layer}` is not a layer: layers count from 1 to 255")),
    }
}
