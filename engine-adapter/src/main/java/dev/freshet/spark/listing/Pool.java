package dev.freshet.spark.listing;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/**
 * A fixed number of threads, which caps what one application asks of storage. Work must never wait
 * for other work in the same pool, or the pool could starve itself.
 */
public final class Pool implements Executor {

  /** Work that may fail on storage. */
  public interface Task<T, R> {
    R run(T input) throws IOException;
  }

  private final ThreadPoolExecutor pool;

  @SuppressWarnings("deprecation") // The builder's replacement is missing from Spark 3.5.
  public Pool(int threads) {
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new BasicThreadFactory.Builder().namingPattern("freshet-io-%d").daemon(true).build());
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable work) {
    pool.execute(work);
  }

  /** Runs a task on each input and returns the results in order. The first failure is thrown. */
  public <T, R> List<R> map(Collection<T> inputs, Task<T, R> task) throws IOException {
    List<R> results = new ArrayList<>(inputs.size());
    if (inputs.size() == 1) {
      results.add(task.run(inputs.iterator().next()));
      return results;
    }
    // Feeding the pool a few at a time lets a small table overtake a huge one.
    Semaphore room = new Semaphore(pool.getMaximumPoolSize());
    List<Future<R>> futures = new ArrayList<>(inputs.size());
    try {
      for (T input : inputs) {
        room.acquire();
        futures.add(
            pool.submit(
                () -> {
                  try {
                    return task.run(input);
                  } finally {
                    room.release();
                  }
                }));
      }
      for (Future<R> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (InterruptedException e) {
      throw interrupted(e);
    } catch (ExecutionException e) {
      throw new IOException(String.valueOf(e.getCause()), e.getCause());
    } finally {
      futures.forEach(future -> future.cancel(false));
    }
  }

  static InterruptedIOException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    InterruptedIOException failure = new InterruptedIOException("The query was cancelled");
    failure.initCause(cause);
    return failure;
  }
}
