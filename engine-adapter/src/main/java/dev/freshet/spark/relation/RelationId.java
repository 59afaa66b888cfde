package dev.freshet.spark.relation;

import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;

/**
 * A relation as SHOW FRESHNESS lists it. It keeps no plan alive.
 *
 * @param name empty if the data is read by path
 */
public record RelationId(
    Optional<TableIdentifier> name, Optional<Path> root, DataRelation.Kind kind) {}
