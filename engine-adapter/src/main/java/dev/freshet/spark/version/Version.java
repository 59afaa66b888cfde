package dev.freshet.spark.version;

import dev.freshet.spark.files.Inputs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** The lookups that found the same data in one relation. They alone share cached data. */
public final class Version {
  private final Set<Lookup> members = Collections.newSetFromMap(new WeakHashMap<>());

  private final PersistedRelations persisted;

  Version(PersistedRelations persisted) {
    this.persisted = persisted;
  }

  PersistedRelations persisted() {
    return persisted;
  }

  synchronized void add(Lookup lookup) {
    members.add(lookup);
  }

  /** The lookups that some plan still refers to, as of the last garbage collection. */
  public synchronized List<Lookup> members() {
    return new ArrayList<>(members);
  }

  /** Whether a new lookup may join, while no data is cached under this version. */
  public boolean admits(Inputs fresh) {
    Map<Object, Inputs> kinds = new HashMap<>();
    members().forEach(member -> kinds.putIfAbsent(member.inputs().sharingKey(), member.inputs()));
    // With no member yet, another thread has only just begun this version.
    return !kinds.isEmpty()
        && kinds.values().stream().allMatch(inputs -> inputs.mayShareWith(fresh));
  }
}
