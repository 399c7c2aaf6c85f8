package io.counters.datastore;

import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.protobuf.ProtoHttpContent;
import com.google.cloud.ServiceOptions;
import com.google.cloud.datastore.Datastore;
import com.google.cloud.http.HttpTransportOptions;
import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Shows a test each request of a real client, just before it is sent. */
final class Traffic extends HttpTransportOptions {
    private static final long serialVersionUID = 1L;

    final transient List<MessageLite> requests = new CopyOnWriteArrayList<>();
    transient volatile Consumer<MessageLite> beforeEach = request -> {};

    Traffic() {
        super(HttpTransportOptions.newBuilder());
    }

    Datastore client(Emulator emulator) {
        return Emulator.options(emulator.server().address())
                .setTransportOptions(this)
                .build()
                .getService();
    }

    <T> List<T> sent(Class<T> type) {
        return requests.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public HttpRequestInitializer getHttpRequestInitializer(ServiceOptions<?, ?> options) {
        return request -> {
            MessageLite message = ((ProtoHttpContent) request.getContent()).getMessage();
            requests.add(message);
            beforeEach.accept(message);
        };
    }
}
