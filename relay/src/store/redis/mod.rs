//! Shelves in Redis, which several relays can share. The logic is in the Lua scripts beside this file.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::StreamExt;
use redis::aio::{ConnectionManager, ConnectionManagerConfig, PubSub};
use redis::{Client, FromRedisValue, RedisResult as Result, Script, ScriptInvocation, ToRedisArgs};

use super::watch::Watchers;
use super::{Batch, Charge, Entry, FORMAT, Head, PAGE, Page, Room, Size, Spent, Written, check_format};
use crate::error::Error;

/// A firewall may drop a silent subscription without telling either end.
const PING_EVERY: Duration = Duration::from_secs(15);
/// How many counters go into one call, during which Redis does nothing else.
const COUNTERS_AT_ONCE: usize = 1000;

static SHELF: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("shelf.lua")));
static COUNTERS: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("counters.lua")));
static SCAN: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("scan.lua")));
/// Marks an empty database with our version, and returns the version that it has.
static STAMP: LazyLock<Script> = LazyLock::new(|| {
    Script::new("return redis.call('GET', KEYS[1]) or redis.call('SET', KEYS[1], ARGV[1]) and ARGV[1]")
});

#[derive(Clone)]
pub struct Redis {
    connection: ConnectionManager,
    keep: u64,
}

pub fn refusal(cause: redis::RedisError) -> Error {
    // Older servers wrap a script's error in one of their own, so its code cannot be relied on.
    if cause.to_string().contains("OOM") { super::full() } else { super::unavailable(cause) }
}

impl Redis {
    pub async fn open(url: &str, keep: Duration, watchers: Arc<Watchers>) -> anyhow::Result<Self> {
        let client = Client::open(url)?;
        // While Redis is down, a request should fail at once rather than queue behind reconnections.
        let patience = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(Duration::from_secs(5)))
            .set_response_timeout(Some(Duration::from_secs(20)));
        let connection = ConnectionManager::new_with_config(client.clone(), patience).await?;
        let redis = Self { connection, keep: keep.as_millis() as u64 };
        check_format(redis.stamp().await?)?;
        // Hosted services may forbid the question.
        let persistence =
            redis::cmd("INFO").arg("persistence").query_async(&mut redis.connection.clone()).await;
        if persistence.is_ok_and(|info: String| info.contains("aof_enabled:0")) {
            log!(
                "Redis will lose recent class data if it crashes. Set `appendonly yes` and `appendfsync always`."
            );
        }
        tokio::spawn(listen(subscribe(&client).await?, client, watchers));
        Ok(redis)
    }

    pub async fn create(&self, shelf: &str, epoch: String) -> Result<()> {
        // The database may have been wiped since the relay started.
        self.stamp().await?;
        self.on_shelf("create", shelf, epoch).await
    }

    pub async fn set_epoch(&self, shelf: &str, epoch: String) -> Result<()> {
        self.on_shelf("set_epoch", shelf, epoch).await
    }

    pub async fn remove(&self, shelf: &str) -> Result<Size> {
        self.on_shelf("remove", shelf, None::<&str>).await.map(size)
    }

    pub async fn size(&self, shelf: &str) -> Result<Size> {
        self.on_shelf("size", shelf, None::<&str>).await.map(size)
    }

    pub async fn shelves(&self, prefix: &str) -> Result<HashMap<String, Size>> {
        let (mut shelves, mut cursor) = (HashMap::new(), 0);
        loop {
            let (next, found): (u64, Vec<(String, _)>) = self.run(SCAN.arg(cursor).arg(prefix)).await?;
            shelves.extend(found.into_iter().map(|(name, held)| (name, size(held))));
            if next == 0 {
                return Ok(shelves);
            }
            cursor = next;
        }
    }

    /// Without a `maxmemory`, Redis has the room of its computer.
    pub async fn room(&self) -> Result<Option<Room>> {
        // Hosted services may forbid the question.
        let info = redis::cmd("INFO").arg("memory").query_async(&mut self.connection.clone()).await;
        Ok(info.ok().and_then(|info: redis::InfoDict| {
            let bytes = |name| info.get::<u64>(name).filter(|bytes| *bytes > 0);
            let total = bytes("maxmemory").or(bytes("total_system_memory"))?;
            Some(Room { free: total.saturating_sub(bytes("used_memory")?), total })
        }))
    }

    pub async fn touch(&self, shelf: &str) -> Result<()> {
        self.on_shelf("touch", shelf, None::<&str>).await
    }

    pub async fn head(&self, shelf: &str) -> Result<Option<Head>> {
        let head: Option<_> = self.on_shelf("head", shelf, None::<&str>).await?;
        Ok(head.map(|(epoch, seq)| Head { epoch, seq }))
    }

    pub async fn get(&self, shelf: &str, key: &str) -> Result<Option<(u64, String)>> {
        self.on_shelf("get", shelf, key).await
    }

    pub async fn keys(&self, shelf: &str) -> Result<Vec<String>> {
        self.on_shelf("keys", shelf, None::<&str>).await
    }

    pub async fn since(&self, shelf: &str, seq: u64) -> Result<Option<Page>> {
        let page: Option<(_, Vec<_>, _)> =
            self.on_shelf("since", shelf, (seq, PAGE.entries, PAGE.bytes)).await?;
        Ok(page.map(|((epoch, seq), entries, more)| Page {
            head: Head { epoch, seq },
            entries: entries.into_iter().map(|(key, seq, value)| Entry { key, seq, value }).collect(),
            more,
        }))
    }

    pub async fn write(
        &self,
        shelf: &str,
        Batch { writes, epoch, capacity }: Batch,
    ) -> Result<(Written, Size)> {
        let writes = writes.into_iter().map(|write| {
            let expected = write.expected.map(|seq| seq.to_string()).unwrap_or_default();
            let kind = if write.value.is_some() { "put" } else { "delete" };
            (write.key, expected, kind, write.value.unwrap_or_default())
        });
        let arguments =
            (epoch.unwrap_or_default(), capacity.entries, capacity.bytes, writes.collect::<Vec<_>>());
        let (outcome, before, growth): (String, u64, _) = self.on_shelf("write", shelf, arguments).await?;
        let written = match outcome.as_str() {
            "written" => Written::After(before),
            "conflict" => Written::Conflict,
            "full" => Written::Full,
            _ => Written::NoShelf,
        };
        Ok((written, size(growth)))
    }

    pub async fn charge(&self, charges: &[Charge]) -> Result<Option<Spent>> {
        let mut call = COUNTERS.arg("charge");
        for Charge { counter, amount, period, limit } in charges {
            call.key(counter_key(counter)).arg((amount, period.as_millis() as u64, limit));
        }
        let spent: Option<_> = self.run(&call).await?;
        Ok(spent.map(|(charge, left)| Spent { charge, left: Duration::from_millis(left) }))
    }

    pub async fn totals(&self, counters: &[String]) -> Result<Vec<i64>> {
        let mut totals = Vec::new();
        for counters in counters.chunks(COUNTERS_AT_ONCE) {
            let keys: Vec<_> = counters.iter().map(|counter| counter_key(counter)).collect();
            totals.extend(self.run::<Vec<i64>>(COUNTERS.arg("totals").key(keys)).await?);
        }
        Ok(totals)
    }

    pub async fn set_totals(&self, totals: &[(String, i64)], period: Duration) -> Result<()> {
        for totals in totals.chunks(COUNTERS_AT_ONCE) {
            let mut call = COUNTERS.arg("set");
            for (counter, total) in totals {
                call.key(counter_key(counter)).arg((total, period.as_millis() as u64));
            }
            self.run::<()>(&call).await?;
        }
        Ok(())
    }

    async fn stamp(&self) -> Result<u32> {
        self.run(STAMP.key("wengu:format").arg(FORMAT)).await
    }

    async fn on_shelf<T: FromRedisValue>(
        &self,
        operation: &str,
        shelf: &str,
        arguments: impl ToRedisArgs,
    ) -> Result<T> {
        let mut call = SHELF.prepare_invoke();
        for part in ["head", "values", "order"] {
            call.key(format!("wengu:{shelf}:{part}"));
        }
        call.arg(operation).arg(shelf).arg(self.keep).arg(arguments);
        self.run(&call).await
    }

    /// The connection learns that Redis has restarted only by failing, so such a call is made once more.
    /// That is safe: a write that did happen either conflicts with itself or changes nothing further.
    async fn run<T: FromRedisValue>(&self, call: &ScriptInvocation<'_>) -> Result<T> {
        let mut connection = self.connection.clone();
        match call.invoke_async(&mut connection).await {
            Err(error) if error.is_io_error() && !error.is_timeout() => {}
            outcome => return outcome,
        }
        call.invoke_async(&mut connection).await
    }
}

fn counter_key(counter: &str) -> String {
    format!("wengu:counter:{counter}")
}

fn size((entries, bytes): (i64, i64)) -> Size {
    Size { entries, bytes }
}

async fn subscribe(client: &Client) -> Result<PubSub> {
    let mut subscription = client.get_async_pubsub().await?;
    subscription.subscribe("wengu:changes").await?;
    Ok(subscription)
}

/// Passes every relay's changes on to this one's watchers, across restarts of Redis.
async fn listen(mut subscription: PubSub, client: Client, watchers: Arc<Watchers>) {
    loop {
        let (mut sink, mut messages) = subscription.split();
        let hear = async {
            while let Some(message) = messages.next().await {
                watchers.wake(&String::from_utf8_lossy(message.get_payload_bytes()));
            }
        };
        let ping = async {
            while let Ok(Ok(())) = tokio::time::timeout(PING_EVERY, sink.ping()).await {
                tokio::time::sleep(PING_EVERY).await;
            }
        };
        tokio::select! {
            () = hear => {}
            () = ping => {}
        }
        subscription = loop {
            tokio::time::sleep(Duration::from_millis(250)).await;
            if let Ok(subscription) = subscribe(&client).await {
                break subscription;
            }
        };
        // Whatever changed in the meantime went unheard.
        watchers.wake_all();
    }
}
