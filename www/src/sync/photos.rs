//! A paired course's photos. They travel apart from the records, each sealed under a name that says nothing of it.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wengu_course::album::Album;

use super::{Link, SECRET};
use crate::course::pictures::Pictures;
use crate::prelude::*;
use crate::relay::Error;

/// A photo's turn arrives before it does, so one that the relay lacks is asked for again after each of these.
const PAUSES_MS: [u32; 5] = [0, 1000, 2000, 5000, 15_000];

#[derive(Deserialize)]
struct Held {
    names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Sealed {
    data: String,
}

pub fn attach(course: Course) {
    let album = course.watch(calls::album);
    let wanted = Memo::new(move |_| course.local::<String>(SECRET).zip(album.get()));
    // What was last tried, and whether that left nothing to do.
    let last = Rc::new(RefCell::new((None, false)));
    let send = relay::sender(Box::new(move || {
        let last = last.clone();
        Box::pin(async move {
            let (now, (tried, is_whole)) = (wanted.get_untracked(), last.borrow().clone());
            let (Some((_, album)), Some(link)) = (&now, Link::of(course)) else { return Ok(()) };
            let rounds = if tried == now { usize::from(!is_whole) } else { PAUSES_MS.len() };
            for &pause in &PAUSES_MS[..rounds] {
                browser::sleep(pause).await;
                if course.is_deleted() || wanted.get_untracked() != now {
                    break;
                }
                let is_whole = reconcile(course, &link, album).await?;
                last.replace((now.clone(), is_whole));
                if is_whole {
                    break;
                }
            }
            Ok(())
        })
    }));
    Effect::new(move || {
        if course.revision().is_some()
            && wanted.read().as_ref().is_some_and(|(_, it)| *it != Album::default())
        {
            send();
        }
    });
}

/// Sends what only this device has, before the course leaves it.
pub async fn hand_over(course: Course) {
    let album = course.look(calls::album()).await;
    if let Some(link) = Link::of(course).filter(|_| album != Album::default()) {
        _ = reconcile(course, &link, &album).await;
    }
}

/// Says whether every photo is now both here and at the relay.
async fn reconcile(course: Course, link: &Link, Album { kept, forgotten }: &Album) -> Result<bool, Error> {
    link.exchange().await?;
    let (pictures, standing) = (Pictures(course), link.standing().await);
    let request = |method, name: &str| link.request(method, &format!("/pictures/{name}"), &standing);
    let Held { names: held } = link.request("GET", "/pictures", &standing).send().await?.json().await?;
    for name in course.run(calls::photo_names(forgotten.clone())).await.iter().filter(|it| held.contains(it))
    {
        request("DELETE", name).send().await?;
    }

    let (here, mut is_whole) = (pictures.ids().await.map_err(|_| Error::default())?, true);
    for (id, name) in kept.iter().zip(course.run(calls::photo_names(kept.clone())).await) {
        match (here.contains(id), held.contains(&name)) {
            (true, true) => {}
            (false, false) => is_whole = false,
            (true, false) => {
                let Some(jpeg) = pictures.photo(id).await else { continue };
                let Some(data) = course.run(calls::seal_photo(name.clone(), jpeg)).await else { continue };
                request("PUT", &name).json(&Sealed { data }).send().await?;
            }
            (false, true) => {
                let Sealed { data } = request("GET", &name).send().await?.json().await?;
                // It may have been forgotten while it was on its way.
                if let Some(jpeg) = course.run(calls::open_photo(id.clone(), data)).await {
                    is_whole &= pictures.keep(id, jpeg.into()).await.is_ok();
                }
            }
        }
    }
    Ok(is_whole)
}
