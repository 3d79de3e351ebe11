import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes to a topic as Kafka's own producer does: a long message in each codec, then three transactions. */
public class Produce {
  static KafkaProducer<String, String> producer(String brokers, String setting, String value) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", brokers, setting, value), new StringSerializer(), new StringSerializer());
  }

  static ProducerRecord<String, String> row(String topic, String id) {
    return new ProducerRecord<>(topic, "{\"id\":\"" + id + "\"}" + " ".repeat(200_000));
  }

  public static void main(String[] args) throws Exception {
    for (String codec : new String[] {"gzip", "snappy", "lz4", "zstd"}) {
      try (var producer = producer(args[0], "compression.type", codec)) {
        producer.send(row(args[1], codec)).get();
      }
    }
    try (var producer = producer(args[0], "transactional.id", "test")) {
      producer.initTransactions();
      for (String id : new String[] {"aborted", "committed", "aborted"}) {
        producer.beginTransaction();
        producer.send(row(args[1], id)).get();
        if (id.equals("aborted")) producer.abortTransaction();
        else producer.commitTransaction();
      }
    }
  }
}
